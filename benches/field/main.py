"""Simulates a lab's ordinary picks, replays them through the monitor, and scores each pick."""

import argparse
import os
import shutil
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

from draw import ROUND, orders
from replay import ReplayError, replay
from report import Verdict, print_report
from run import make_run
from scoring import judge
from truth import read_truths
from weighing import weigh


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="scripts/field",
        description=__doc__,
        epilog="GRASP_MONITOR_BINARY names a grasp-monitor to score in place of this checkout's.",
    )
    parser.add_argument("seed", metavar="SEED", type=int, nargs="?", help="default 1")
    parser.add_argument(
        "picks",
        metavar="PICKS",
        type=int,
        nargs="?",
        default=ROUND,
        help=f"default {ROUND}, which gives each kind of hand each task once",
    )
    folders = parser.add_mutually_exclusive_group()
    folders.add_argument("--keep", metavar="FOLDER", type=Path, help="keep the recordings there")
    folders.add_argument("--score", metavar="FOLDER", type=Path, help="score kept recordings")
    arguments = parser.parse_intermixed_args()
    if arguments.seed is None:
        arguments.seed = 1
    elif arguments.score:
        parser.error("--score simulates nothing, so it takes no SEED or PICKS")
    if arguments.seed < 0 or arguments.picks < 1:
        parser.error("SEED must be at least 0, and PICKS at least 1")
    if arguments.keep and arguments.keep.is_file():
        parser.error(f"{arguments.keep} is a file")
    if arguments.keep and any(arguments.keep.glob("*")):
        parser.error(f"{arguments.keep} is not empty; --score scores it again")
    return arguments


def simulate_trial(root: Path, seed: int, picks: int) -> None:
    print(f"==> Simulating {picks} picks of seed {seed}", file=sys.stderr)
    started = time.monotonic()
    with ProcessPoolExecutor() as pool:
        list(pool.map(partial(make_run, root, seed), orders(seed, picks)))
    print(f"==> Done in {time.monotonic() - started:.0f} s", file=sys.stderr)


def score_run(binary: str, folder: Path) -> list[Verdict]:
    statuses = replay(binary, folder)
    return [
        Verdict(folder.name, number, truth, judge(truth, statuses), weigh(truth, statuses))
        for number, truth in enumerate(read_truths(folder / "truth.json"), start=1)
    ]


def score_trial(binary: str, root: Path) -> None:
    folders = sorted(path.parent for path in root.glob("*/truth.json"))
    if not folders:
        sys.exit(f"error: {root} holds no recordings")
    with ProcessPoolExecutor() as pool:
        runs = list(pool.map(partial(score_run, binary), folders))
    print_report([verdict for run in runs for verdict in run])


def main() -> None:
    arguments = parse_arguments()
    binary = os.environ.get("GRASP_MONITOR_BINARY", "grasp-monitor")
    if shutil.which(binary) is None:
        sys.exit(f"error: {binary} is not a program; check GRASP_MONITOR_BINARY")
    if arguments.score:
        score_trial(binary, arguments.score)
        return
    with tempfile.TemporaryDirectory() as scratch:
        root = arguments.keep or Path(scratch)
        simulate_trial(root, arguments.seed, arguments.picks)
        score_trial(binary, root)


if __name__ == "__main__":
    try:
        main()
    except ReplayError as error:
        sys.exit(f"error: {error}")

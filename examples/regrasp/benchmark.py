#!/usr/bin/env python3
"""Compares three grip policies: scripts/with-ros examples/regrasp/benchmark.py"""

import argparse
import sys
from statistics import fmean

from closed_loop import POLICIES, private_ros, run_trial
from trials import KINDS, Trial, make_trials
from world import Outcome

Results = dict[str, dict[Trial, Outcome]]


def run_all(trials: list[Trial]) -> Results:
    """Every policy meets the same trials, through the same nodes."""
    results: Results = {name: {} for name in POLICIES}
    for number, trial in enumerate(trials, 1):
        for name, policy in POLICIES.items():
            results[name][trial] = run_trial(trial, policy)
        verdicts = ", ".join(describe(name, results[name][trial]) for name in POLICIES)
        print(f"{number}/{len(trials)} {trial.kind} {trial.seed}: {verdicts}", file=sys.stderr)
    return results


def describe(name: str, outcome: Outcome) -> str:
    return f"{name} {'held' if outcome.held else 'DROPPED'} at {outcome.mean_squeeze:.1f} N"


def held(outcomes: dict[Trial, Outcome]) -> set[Trial]:
    return {trial for trial, outcome in outcomes.items() if outcome.held}


def mean_squeeze(outcomes: dict[Trial, Outcome]) -> float:
    return fmean(outcome.mean_squeeze for outcome in outcomes.values())


def print_table(results: Results) -> None:
    print(f"| Policy | Drops | {' | '.join(KINDS)} | Regrasps | Mean squeeze |")
    print("| --- " * (len(KINDS) + 4) + "|")
    for name, outcomes in results.items():
        drops = [trial.kind for trial in outcomes.keys() - held(outcomes)]
        by_kind = " | ".join(str(drops.count(kind)) for kind in KINDS)
        regrasps = sum(outcome.grasps - 1 for outcome in outcomes.values())
        print(
            f"| {name} | {len(drops)} of {len(outcomes)} | {by_kind} | {regrasps} "
            f"| {mean_squeeze(outcomes):.1f} N |"
        )


def meets_targets(results: Results) -> bool:
    """Prints each figure beside its target."""
    light, maximum, monitor = results["light"], results["maximum"], results["monitor"]
    dropped = 1 - len(held(light)) / len(light)
    kept = len(held(monitor) & held(maximum)) / max(len(held(maximum)), 1)
    effort = mean_squeeze(monitor) / mean_squeeze(maximum)
    print(f"\nThe light grip drops {dropped:.0%} (target: at least 50%).")
    print(f"The monitor holds {kept:.0%} of what the maximum grip holds (target: at least 95%)")
    print(f"with {effort:.0%} of its mean squeeze (target: at most 60%).")
    return dropped >= 0.5 and kept >= 0.95 and effort <= 0.6


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=40)
    parser.add_argument("--seed", type=int, default=0, help="of the first trial")
    parser.add_argument("--domain", type=int, default=94, help="the ROS domain id")
    arguments = parser.parse_args()
    if arguments.trials < 1:
        parser.error("--trials must be at least 1")
    with private_ros(arguments.domain):
        results = run_all(make_trials(arguments.trials, arguments.seed))
    print_table(results)
    return 0 if meets_targets(results) else 1


if __name__ == "__main__":
    sys.exit(main())

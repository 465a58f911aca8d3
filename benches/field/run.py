"""Makes one run: a few picks by one hand, as a bag, a parameter file and the truth."""

from pathlib import Path

import numpy as np
from draw import Order, draw_hand, draw_pick
from grip import choose_grip
from parameters import parameter_file
from plan import make_plan, start_pose
from recording import command_entries, measured_entries
from simulation import join, simulate
from truth import label, write_truths

from bag import Entry, write_bag


def make_run(root: Path, seed: int, order: Order) -> None:
    rng = np.random.default_rng([seed, order.number])
    hand = draw_hand(rng, order)
    picks = [draw_pick(rng, hand, task) for task in order.tasks]
    logs = []
    truths = []
    entries: list[Entry] = []
    start = 0.0
    for pick, following in zip(picks, [*picks[1:], picks[-1]], strict=True):
        plan = make_plan(rng, hand, pick)
        grip = choose_grip(rng, hand, pick, plan)
        plan.end_at(start_pose(following))
        log = simulate(hand, pick, plan, grip)
        logs.append(log)
        truths.append(label(hand, pick, plan, grip, log, start))
        entries.extend(command_entries(hand, plan, grip, start))
        start += plan.duration
    entries.extend(measured_entries(rng, hand, join(logs)))

    folder = root / f"{order.number:03}-{hand.sensing}-{hand.jaws}"
    folder.mkdir(parents=True)
    write_bag(folder / "bag", entries)
    (folder / "params.yaml").write_text(parameter_file(hand))
    # Last, so that an interrupted run is never scored.
    write_truths(folder / "truth.json", truths)

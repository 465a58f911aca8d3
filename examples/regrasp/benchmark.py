#!/usr/bin/env python3
"""Compares the reflex with other grips: scripts/with-ros examples/regrasp/benchmark.py"""

import argparse
import sys
from statistics import fmean

from baselines import fixed_grip, oracle
from closed_loop import FIRST_SQUEEZE, ClosedLoop
from grippers import GRIPPERS, MAX_SQUEEZE, Gripper, newtons
from trials import Trial, make_trials
from world import Outcome, World

SWEEP = (8, 17, 35)  # N: the halvings of the maximum
LEAST_KEPT, MOST_SQUEEZE = 0.95, 0.5  # The targets

Outcomes = dict[Trial, Outcome]


def run_reflex(
    trials: list[Trial], gripper: Gripper, grip: float, is_light: bool, domain: int
) -> Outcomes:
    outcomes = {}
    with ClosedLoop(domain, gripper, is_light) as loop:
        for trial in trials:
            outcome = loop.run(World(trial, gripper), grip)
            outcomes[trial] = outcome
            print(
                f"{trial.kind} {trial.seed}, {trial.mass:.2f} kg, mu {trial.mu:.2f}: "
                f"{'held' if outcome.held else 'DROPPED'} at {outcome.mean_squeeze:.1f} N",
                file=sys.stderr,
            )
    return outcomes


def fixed(trials: list[Trial], gripper: Gripper, force: float) -> Outcomes:
    # mypy does not know that a class is hashable.
    return {trial: fixed_grip(trial, gripper, force) for trial in trials}  # type: ignore[arg-type]


def held(outcomes: Outcomes) -> set[Trial]:
    return {trial for trial, outcome in outcomes.items() if outcome.held}


def mean_squeeze(outcomes: Outcomes, among: set[Trial] | None = None) -> float:
    """Among the trials that were held, unless others are given."""
    trials = held(outcomes) if among is None else among
    return fmean([outcomes[trial].mean_squeeze for trial in trials] or [float("nan")])


def lightest_fixed(trials: list[Trial], gripper: Gripper, count: int) -> int:
    """The least whole newtons that hold so many, or else the maximum.

    A bisection, which takes it that more force holds no less, and so reruns only open trials.
    """
    low, high, undecided = 0, round(MAX_SQUEEZE), trials
    while high - low > 1:
        middle = (low + high) // 2
        kept = held(fixed(undecided, gripper, middle))
        if len(kept) >= count:
            high, undecided = middle, [trial for trial in undecided if trial in kept]
        else:
            low, undecided = middle, [trial for trial in undecided if trial not in kept]
            count -= len(kept)
    return high


def print_table(rows: dict[str, Outcomes], kinds: list[str]) -> None:
    print(f"| Grip | Held | {' | '.join(kinds)} | Mean squeeze | Mean peak | Highest peak |")
    print("| --- " * (len(kinds) + 5) + "|")
    for name, outcomes in rows.items():
        kept = [trial.kind for trial in held(outcomes)]
        peaks = [outcomes[trial].peak_squeeze for trial in held(outcomes)] or [float("nan")]
        print(
            f"| {name} | {len(kept)} of {len(outcomes)} "
            f"| {' | '.join(str(kept.count(kind)) for kind in kinds)} "
            f"| {mean_squeeze(outcomes):.1f} N | {fmean(peaks):.1f} N | {max(peaks):.1f} N |"
        )


def compare(reflex: Outcomes, gripper: Gripper, grip: float) -> bool:
    """Prints the comparison, and tells whether it meets the targets."""
    trials = list(reflex)
    rival = lightest_fixed(trials, gripper, len(held(reflex)))
    rows = {
        f"Fixed {f:g} N": fixed(trials, gripper, f)
        for f in sorted({*SWEEP, grip, rival, MAX_SQUEEZE})
    }
    knowing = {trial: oracle(trial, gripper) for trial in trials}
    kinds = list(dict.fromkeys(trial.kind for trial in trials))
    print_table({**rows, "Reflex": reflex, "Oracle": knowing}, kinds)

    possible = held(fixed(trials, gripper, MAX_SQUEEZE))
    kept = len(held(reflex) & possible) / max(len(possible), 1)
    share = mean_squeeze(reflex) / mean_squeeze(fixed(trials, gripper, rival))
    both = held(reflex) & held(knowing)
    ratios = [reflex[trial].mean_squeeze / knowing[trial].mean_squeeze for trial in both]
    print(
        f"\nThe reflex holds {kept:.0%} of what the maximum grip holds,\n"
        f"with {share:.0%} of the squeeze of {rival} N, the lightest grip that holds as many,\n"
        f"and {mean_squeeze(reflex, both) / mean_squeeze(knowing, both):.1f} times the oracle's "
        f"({max(ratios, default=float('nan')):.1f} times at worst).\n"
    )
    return kept >= LEAST_KEPT and share <= MOST_SQUEEZE


def compare_with_fixed_grips(outcomes: Outcomes, gripper: Gripper, grip: float) -> None:
    tugs = {trial: outcome for trial, outcome in outcomes.items() if trial.tug}
    others = {trial: outcome for trial, outcome in outcomes.items() if not trial.tug}
    is_met = compare(others, gripper, grip)
    print(
        f"The targets, at least {LEAST_KEPT:.0%} and at most {MOST_SQUEEZE:.0%}, "
        f"are {'met' if is_met else 'MISSED'}.\n"
    )
    if tugs:
        compare(tugs, gripper, grip)


def keeps_its_promise(reflex: Outcomes, gripper: Gripper, grip: float) -> bool:
    """It holds all that the application's own grip holds."""
    alone = held(fixed(list(reflex), gripper, grip))
    lost, saved = alone - held(reflex), held(reflex) - alone
    print(f"Beside {grip:g} N alone, the reflex saves {len(saved)} and loses {len(lost)}.")
    return not lost


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=72, help="every sixth has a tug")
    parser.add_argument("--seed", type=int, default=0, help="of the first trial")
    parser.add_argument("--gripper", choices=GRIPPERS, default="effort")
    parser.add_argument("--grip", type=newtons, default=FIRST_SQUEEZE, help="the closing's newtons")
    parser.add_argument("--light", action="store_true", help="use light_grip.yaml's thresholds")
    parser.add_argument("--brief", action="store_true", help="compare only with the closing's grip")
    parser.add_argument("--domain", type=int, default=94, help="the ROS domain id")
    arguments = parser.parse_args()
    if arguments.trials < 1:
        parser.error("--trials must be at least 1")
    gripper, trials = GRIPPERS[arguments.gripper], make_trials(arguments.trials, arguments.seed)
    grip = arguments.grip
    outcomes = run_reflex(trials, gripper, grip, arguments.light, arguments.domain)
    print(f"{arguments.gripper} gripper, {'light' if arguments.light else 'default'} thresholds\n")
    if not arguments.brief:
        compare_with_fixed_grips(outcomes, gripper, grip)
    return 0 if keeps_its_promise(outcomes, gripper, grip) else 1


if __name__ == "__main__":
    sys.exit(main())

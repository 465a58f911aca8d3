"""Prints the wrongly judged picks, a table by hand and task, and the totals."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from draw import JAWS, SENSING, TASKS
from scoring import FAULTS
from truth import Truth
from weighing import Weighing, print_weighings

COLUMNS = ("picks", "right", *FAULTS)
GROUPS = (*JAWS, "good", "rough", "kinetic", "swaying", "first", "later")


@dataclass(frozen=True)
class Verdict:
    run: str
    number: int  # Of the pick in its run, from 1
    truth: Truth
    faults: dict[str, str]
    weighing: Weighing | None


def rows_of(verdict: Verdict) -> list[str]:
    truth = verdict.truth
    groups = [truth.jaws, truth.sensors, "first" if verdict.number == 1 else "later"]
    if truth.kinetic_ratio < 1:
        groups.append("kinetic")
    if truth.sway > 0:
        groups.append("swaying")
    return [truth.task, "all", *(f"all {group}" for group in groups)]


def print_faults(verdict: Verdict) -> None:
    truth = verdict.truth
    facts = f"{truth.task}, {truth.size}, {truth.sensors}, from {truth.start:.1f} s"
    faults = "; ".join(f"[{fault}] {text}" for fault, text in verdict.faults.items())
    print(f"{verdict.run} pick {verdict.number} ({facts}): {faults}")


def print_row(hand: str, task: str, cells: list[str]) -> None:
    print(f"{hand:8}{task:12}" + "".join(f"{cell:>14}" for cell in cells))


def print_report(verdicts: list[Verdict]) -> None:
    table: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    total: Counter[str] = Counter()
    for verdict in verdicts:
        if verdict.faults:
            print_faults(verdict)
        columns = ["picks", *(verdict.faults or ["right"])]
        total.update(columns)
        for row in rows_of(verdict):
            table[verdict.truth.hand, row].update(columns)

    print()
    print_row("hand", "task", list(COLUMNS))
    for hand in SENSING:
        for row in (*TASKS, *(f"all {group}" for group in GROUPS), "all"):
            if counts := table[hand, row]:
                print_row(hand, row, [str(counts[column] or ".") for column in COLUMNS])
    print_weighings([verdict.weighing for verdict in verdicts if verdict.weighing])
    faults = ", ".join(f"{total[fault]} {fault}" for fault in FAULTS)
    print(f"\n{total['right']} of {total['picks']} picks judged right: {faults}")

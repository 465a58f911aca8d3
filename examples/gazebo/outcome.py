"""Compares what the monitor said of a pick with the cube's true motion."""

import statistics
from dataclasses import dataclass, field

SLID = 0.0005  # Metres that the cube has sunk in the hand once it counts as sliding
FALLEN = 0.035  # And once its top has passed the pads' lower edge
ALARMS = {"MARGINAL", "SLIPPING", "LOST"}


@dataclass
class Outcome:
    """Times are Gazebo's, in seconds."""

    is_meant_to_fail: bool
    states: list[tuple[float, str]] = field(default_factory=list)
    faded: float | None = None
    slid: float | None = None
    fell: float | None = None

    def on_sinking(self, metres: float, now: float) -> None:
        if metres > SLID and self.slid is None:
            self.slid = now
        if metres > FALLEN and self.fell is None:
            self.fell = now

    def first(self, wanted: set[str]) -> float | None:
        return next((time for time, state in self.states if state in wanted), None)

    @property
    def has_false_alarm(self) -> bool:
        alarm = self.first(ALARMS)
        return alarm is not None and (self.faded is None or alarm < self.faded)

    @property
    def has_missed_drop(self) -> bool:
        return self.fell is not None and self.first({"LOST"}) is None

    @property
    def lead(self) -> float | None:
        """From the start of the alarms that lasted until the slide, to the slide."""
        if self.slid is None or self.fell is None:
            return None
        stable = max((time for time, state in self.states if state == "STABLE"), default=0.0)
        alarms = (time for time, state in self.states if state in ALARMS and time >= stable)
        return self.slid - next(alarms, self.fell)

    def faults(self) -> list[str]:
        found = {
            "a false alarm": self.has_false_alarm,
            "a missed drop": self.has_missed_drop,
            "no warning before the slide": self.lead is not None and self.lead <= 0,
            "never STABLE": self.first({"STABLE"}) is None,
            "Gazebo did not do as planned": self.is_meant_to_fail != (self.fell is not None),
        }
        return [fault for fault, is_found in found.items() if is_found]

    def __str__(self) -> str:
        truth = "the cube was carried" if self.fell is None else "the cube fell"
        warning = [] if self.lead is None else [f"the warning led the slide by {self.lead:.2f} s"]
        return "; ".join([truth, *warning, *self.faults()])


def summary(outcomes: list[Outcome]) -> str:
    leads = [outcome.lead for outcome in outcomes if outcome.lead is not None]
    blind = sum(outcome.first({"NO_DATA"}) is not None for outcome in outcomes)
    lines = [
        f"Picks          {len(outcomes)}, of which {len(leads)} dropped the cube",
        f"False alarms   {sum(outcome.has_false_alarm for outcome in outcomes)}",
        f"Missed drops   {sum(outcome.has_missed_drop for outcome in outcomes)}",
        f"With NO_DATA   {blind}",
    ]
    if leads:
        median = statistics.median(leads)
        lines.append(f"Warning's lead {median:.2f} s at the median, {min(leads):.2f} s at least")
    return "\n".join(lines)

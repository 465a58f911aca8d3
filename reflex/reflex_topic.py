"""Shares a controller's topic with the application. The last message on it stands. No ROS here."""

import math
from collections.abc import Callable

from reflex_policy import Reflex

CROSSING_TIME = 0.02  # Seconds in which two messages may pass each other: ample for a local network


class TopicChannel:
    def __init__(self, reflex: Reflex, publish: Callable[[float], None]) -> None:
        self._reflex = reflex
        self._publish = publish
        self._heard: float | None = None
        self._sent_at = -math.inf

    def on_command(self, command: float) -> None:
        self._heard = command
        self._reflex.on_application_command(command)

    def poll(self, now: float) -> None:
        """Give all the application's commands that have come first."""
        heard, self._heard = self._heard, None
        if heard is not None and now < self._sent_at + CROSSING_TIME:
            # It came only after our last message left, which may have overtaken it.
            self._publish(heard)
        elif (command := self._reflex.command(now)) is not None:
            self._publish(command)
            self._sent_at = now
            self._reflex.on_sent(command)

"""Shares an action server with the application, whose goals a new one would cancel. No ROS here."""

import os
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum
from typing import Protocol

from reflex_policy import Reflex

MARK = b"gripflex"  # Begins our goals' ids, to tell them from others'
UNDER_WAY, SUCCEEDED = (1, 2, 3), 4  # Of action_msgs/GoalStatus
PROMPT = 0.05  # Seconds: one period of the controllers' action_monitor_rate
ANSWER_TIME = 1.0  # Seconds until a request counts as lost
RETRY_TIME = 0.5  # Seconds after a rejected goal
RESULT_TRIES = 3
ENTRY_SIZE = 28  # Bytes of a GoalStatus in CDR: an id of 16, padding, a stamp of 8, and the status


def newest_first(statuses: bytes) -> Iterator[tuple[bytes, int]]:
    """The ids and statuses of a serialized GoalStatusArray, which may list thousands of goals.

    rcl keeps them in the order of their acceptance, so the newest are read and the rest are not.
    """
    (count,) = struct.unpack_from("<I" if statuses[1] & 1 else ">I", statuses, 4)
    for index in reversed(range(count)):
        start = 5 + ENTRY_SIZE * index if index else 8
        yield statuses[start : start + 16], statuses[4 + ENTRY_SIZE * (index + 1)]


class Server(Protocol):
    def ask_result(self, goal: bytes) -> None: ...

    def send_goal(self, goal: bytes, command: float) -> None: ...


class Purpose(Enum):
    PROBE = 0
    GOAL = 1
    RESULT = 2


@dataclass(frozen=True)
class Request:
    purpose: Purpose
    goal: bytes
    time: float


class GoalChannel:
    """Has one request out at a time, and never cancels a goal.

    A stalled server may have the application's opening in its queue. So a goal goes only right
    after a prompt answer to a probe, which asks for the result of a goal that does not exist.
    """

    def __init__(self, reflex: Reflex, server: Server, complain: Callable[[str], None]) -> None:
        self._reflex = reflex
        self._server = server
        self._complain = complain
        self._mark = MARK + os.urandom(4)  # An earlier reflex's goal is as unknown as any other
        self._request: Request | None = None
        self._retry_at = 0.0
        self._newest: bytes | None = None  # Of all goals
        self._application: bytes | None = None  # Its last goal, until the result of that is in
        self._status = UNDER_WAY[0]
        self._tries = 0

    def on_goals(self, statuses: bytes, is_history: bool, now: float) -> None:
        """`is_history`: they were sent before the reflex was there to see the hand."""
        seen = self._newest
        for age, (goal, status) in enumerate(newest_first(statuses)):
            if age == 0:
                self._newest = goal
            is_new = goal != seen and not goal.startswith(self._mark)
            if age > 0 and (is_new or goal == self._application):
                # It may have been an opening, which only the application can send again.
                self._complain("got a goal of the reflex just after the application's")
                self._application = None
                self._reflex.on_application_goal(is_history=True, now=now)
            elif is_new or goal == self._application:
                self._application, self._status = goal, status
                if is_new:
                    self._tries = 0
                    self._reflex.on_application_goal(is_history, now)
            if is_new or goal == seen:
                break

    def poll(self, now: float) -> None:
        if self._request is not None:
            if now < self._request.time + ANSWER_TIME:
                return
            self._complain("does not answer")
            if self._request.purpose == Purpose.GOAL:
                self._reflex.on_refused()
            self._request = None
        if self._application is not None and self._status not in UNDER_WAY:
            self._ask_result(self._application, now)
        elif now >= self._retry_at and self._reflex.command(now) is not None:
            self._request = Request(Purpose.PROBE, self._new_id(), now)
            self._server.ask_result(self._request.goal)

    def _ask_result(self, goal: bytes, now: float) -> None:
        self._tries += 1
        if self._tries > RESULT_TRIES:
            self._end_application(effort=0.0, has_stalled=True)
        else:
            self._request = Request(Purpose.RESULT, goal, now)
            self._server.ask_result(goal)

    def _end_application(self, effort: float, has_stalled: bool) -> None:
        self._application = None
        self._reflex.on_application_done(effort, self._status == SUCCEEDED and not has_stalled)

    def on_result(self, goal: bytes, effort: float, has_stalled: bool, now: float) -> None:
        """Give the goals that have come first."""
        request = self._answer(goal)
        if goal == self._application:
            self._end_application(effort, has_stalled)
        elif request and request.purpose == Purpose.PROBE and now <= request.time + PROMPT:
            command = self._reflex.command(now)
            if command is not None:
                self._request = Request(Purpose.GOAL, self._new_id(), now)
                self._server.send_goal(self._request.goal, command)
                self._reflex.on_sent(command)

    def on_acceptance(self, goal: bytes, is_accepted: bool, now: float) -> None:
        if self._answer(goal) and not is_accepted:
            self._complain("rejected a goal")
            self._reflex.on_refused()
            self._retry_at = now + RETRY_TIME

    def _answer(self, goal: bytes) -> Request | None:
        if self._request is None or self._request.goal != goal:
            return None
        request, self._request = self._request, None
        return request

    def _new_id(self) -> bytes:
        return self._mark + os.urandom(4)

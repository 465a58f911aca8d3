"""A node that does not get to run: the whole process, or one of its threads."""

import contextlib
import ctypes
import os
import signal
import time
from pathlib import Path

import pytest
from grasp_monitor.msg import GraspStatus, RegraspEvent
from grasp_monitor.srv import CheckGrasp
from hand import holding, ring
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from rclpy.qos import QoSProfile
from rig import seconds
from std_srvs.srv import Trigger

TIMEOUT = 1.0
# From <sys/ptrace.h> and <sys/wait.h>.
PTRACE_SEIZE, PTRACE_INTERRUPT, PTRACE_DETACH = 0x4206, 0x4207, 17
WAIT_FOR_THREADS = 0x40000000


@contextlib.contextmanager
def paused(rig, name):
    """Pauses one thread of the node, as a debugger does. It should be idle, and so hold no lock."""
    threads = sorted(Path(f"/proc/{rig.process.pid}/task").iterdir(), key=lambda t: int(t.name))
    thread = next(t for t in threads if (t / "comm").read_text().startswith(name))
    rig.until(lambda: "S (sleeping)" in (thread / "status").read_text(), f"an idle {name}")

    def ptrace(request):
        if ctypes.CDLL(None, use_errno=True).ptrace(request, int(thread.name), None, None) != 0:
            raise OSError(ctypes.get_errno(), f"cannot trace the thread {name}")

    ptrace(PTRACE_SEIZE)
    ptrace(PTRACE_INTERRUPT)
    os.waitpid(int(thread.name), WAIT_FOR_THREADS)
    try:
        yield
    finally:
        ptrace(PTRACE_DETACH)


def set_rate(rig, rate):
    change = Parameter("rate", value=rate).to_parameter_msg()
    assert rig.call(SetParameters, "set_parameters", parameters=[change]).results[0].successful


def slow_down(rig):
    """Returns at a moment when the node has nothing to publish."""
    set_rate(rig, 1)
    rig.diagnostic("grasp")
    rig.tick(5)


def test_samples_that_queued_while_the_node_was_stopped_are_not_fresh(rig):
    hand = holding(rig, timeout=TIMEOUT)
    rig.process.send_signal(signal.SIGSTOP)
    rig.tick(5)
    time.sleep(TIMEOUT + 0.5)
    resumed = seconds(rig.now())
    hand.silent = {"left", "right"}
    rig.process.send_signal(signal.SIGCONT)

    first = rig.next(rig.statuses, lambda status: seconds(status.header.stamp) > resumed)
    assert first.state == GraspStatus.NO_DATA
    hand.silent = set()
    rig.reach(GraspStatus.STABLE)
    rig.diagnostic("grasp", lambda _, values: int(values["stalls"]) >= 1)


def test_the_first_diagnostics_after_a_stall_do_not_repeat_the_old_state(rig):
    hand = holding(rig, timeout=TIMEOUT)
    slow_down(rig)
    rig.process.send_signal(signal.SIGSTOP)
    hand.silent = {"left", "right"}
    rig.spin(TIMEOUT + 0.5)
    rig.process.send_signal(signal.SIGCONT)
    assert rig.diagnostic("grasp")[1]["state"] == "no_data"


def test_a_reporter_that_was_held_up_loses_no_alarm_and_publishes_no_old_stable(rig):
    calls = rig.serve(Trigger, "regrasp")
    events = rig.collect(RegraspEvent, "grasp_monitor/regrasp")
    hand = holding(rig, regrasp_service="regrasp")
    slow_down(rig)
    with paused(rig, "reporter"):
        set_rate(rig, 1000)
        rig.tick(150)
        hand.squeeze = 0.0
        rig.tick(50)
        set_rate(rig, 1)
        seen = len(rig.statuses)

    assert rig.reach(GraspStatus.LOST).regrasp_count == 1
    rig.until(lambda: events and calls, "the event and its call")
    assert GraspStatus.STABLE not in [status.state for status in rig.statuses[seen:]]
    rig.diagnostic("grasp", lambda _, values: int(values["dropped_reports"]) > 0)
    assert (len(events), len(calls)) == (1, 1)


@pytest.mark.parametrize(
    ("name", "kind", "fields"),
    [("check_grasp", CheckGrasp, {"contacts": ring(4)}), ("expect_release", Trigger, {})],
)
def test_a_burst_of_requests_is_answered_though_the_services_were_held_up(rig, name, kind, fields):
    holding(rig)
    client = rig.client(kind, name, qos_profile=QoSProfile(depth=300))
    with paused(rig, "grasp_monitor"):
        answers = [client.call_async(kind.Request(**fields)) for _ in range(300)]
        rig.tick(20)
    rig.until(lambda: all(answer.done() for answer in answers), "every answer")
    assert all(answer.result().success for answer in answers)

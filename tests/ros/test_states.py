"""Every state, and the topics and services that go with them."""

import itertools
import math

import pytest
from diagnostic_msgs.msg import DiagnosticStatus
from grasp_monitor.msg import Advice, GraspStatus, RegraspEvent, SlipWarning
from hand import GRIPPER, MU, REACH, WEIGHT, Hand, holding, parameters
from rcl_interfaces.msg import Log
from rclpy.qos import qos_profile_sensor_data
from rig import LATCHED
from std_msgs.msg import Bool
from std_srvs.srv import SetBool, Trigger
from visualization_msgs.msg import Marker, MarkerArray


def test_two_soft_fingers_hold_half_a_kilogram(rig):
    holding(rig)
    status = rig.statuses[-1]

    assert status.state == GraspStatus.STABLE
    assert status.header.frame_id == "palm"
    assert status.force_closure and status.holds and not status.form_closure
    assert status.load_margin == pytest.approx(4.89, abs=0.02)
    assert status.required_force == pytest.approx(4.09, abs=0.02)
    assert 0 < status.epsilon <= status.epsilon_upper
    assert status.load_source == GraspStatus.LOAD_CONTACTS
    left = next(contact for contact in status.contacts if contact.name == "left")
    assert (left.position.y, left.normal.y, left.mu) == pytest.approx((REACH, -1, MU))
    assert (left.force.y, left.force.z) == pytest.approx((-20, WEIGHT / 2), abs=0.05)
    assert left.utilization == pytest.approx(WEIGHT / 2 / (MU * 20), abs=0.005)


def test_a_weakening_grasp_passes_through_every_state(rig):
    events = rig.collect(RegraspEvent, "grasp_monitor/regrasp")
    rig.start(parameters(gripper=GRIPPER, lasting=600.0))
    assert rig.statuses[0].state == GraspStatus.NO_DATA

    hand = Hand(rig)
    rig.reach(GraspStatus.EMPTY)
    hand.hold()
    hand.ramp(100, squeeze=5.2)
    rig.reach(GraspStatus.MARGINAL)
    hand.ramp(30, squeeze=3.5)
    rig.reach(GraspStatus.SLIPPING)
    assert hand.drop().cause == GraspStatus.CAUSE_DROPPED
    hand.ramp(10, joint=0.0)
    assert not rig.reach(GraspStatus.EMPTY).regrasp_needed
    assert rig.call(SetBool, "enable", data=False).success
    rig.reach(GraspStatus.PAUSED)

    first_seen = list(dict.fromkeys(status.state for status in rig.statuses))
    assert first_seen == list(range(8))
    left = [warning for warning in rig.slips if warning.contact == "left"]
    severities = [severity for severity, _ in itertools.groupby(w.severity for w in left)]
    assert severities[-2:] == [SlipWarning.AT_RISK, SlipWarning.SLIPPING]
    assert left[-1].mode == SlipWarning.MODE_SLIDING
    assert left[-1].direction.z == pytest.approx(-1)
    assert [(e.number, e.state) for e in events] == [(1, GraspStatus.SLIPPING)]
    assert events[0].advice.action == Advice.SQUEEZE
    assert events[0].advice.force > WEIGHT / 2 / MU


def test_a_late_subscriber_sees_the_held_regrasp_flag_until_reset(rig):
    holding(rig).drop()
    flags = rig.collect(Bool, "grasp_monitor/regrasp_needed", LATCHED)
    rig.until(lambda: len(flags) >= 2, "the flag and its repetition")
    assert all(flag.data for flag in flags)
    (publisher,) = rig.node.get_publishers_info_by_topic(
        f"{rig.namespace}/grasp_monitor/regrasp_needed"
    )
    assert publisher.qos_profile.durability == LATCHED.durability

    assert rig.call(Trigger, "reset").success
    rig.until(lambda: not flags[-1].data, "the flag falling")
    rig.reach(GraspStatus.EMPTY)


def test_best_effort_publishers_are_heard(rig):
    hand = Hand(rig, qos_profile_sensor_data)
    rig.start(parameters(gripper=GRIPPER))
    assert len(hand.hold().contacts) == 2


def test_an_expected_release_is_no_loss(rig):
    hand = holding(rig)
    assert rig.call(Trigger, "expect_release").success
    hand.squeeze = 0.0
    assert rig.reach(GraspStatus.EMPTY).regrasp_count == 0


def test_tare_is_refused_while_holding_and_removes_an_offset(rig):
    hand = holding(rig)
    refusal = rig.call(Trigger, "tare")
    assert not refusal.success and refusal.message

    hand.ramp(30, weight=0.0)
    hand.ramp(10, squeeze=0.0)
    rig.reach(GraspStatus.EMPTY)
    hand.squeeze = 0.2
    rig.tick(50)
    assert rig.call(Trigger, "tare").success
    rig.tick(50)
    hand.squeeze, hand.weight = 20.2, WEIGHT
    rig.reach(GraspStatus.STABLE, lambda status: abs(status.squeeze - 20) < 0.001)
    rig.tick(30)
    assert rig.statuses[-1].squeeze == pytest.approx(20, abs=0.1)


def test_markers_draw_each_cone_and_are_deleted_with_the_contact(rig):
    hand = holding(rig, cone={"edges": 6}, rate=100)
    began = rig.node.get_clock().now()
    arrays = rig.collect(MarkerArray, "grasp_monitor/markers")
    rig.until(lambda: len(arrays) >= 30, "markers")
    elapsed = (rig.node.get_clock().now() - began).nanoseconds * 1e-9
    assert len(arrays) <= 30 * elapsed + 1

    markers = arrays[-1].markers
    assert len({(marker.ns, marker.id) for marker in markers}) == len(markers)
    assert all(m.header.frame_id == "palm" and m.lifetime.sec > 0 for m in markers)
    assert any("STABLE" in marker.text for marker in markers)
    cones = [marker for marker in markers if marker.ns == "cones"]
    assert [len(cone.points) for cone in cones] == [6 * 4] * 2
    apex, corner = cones[0].points[:2]
    slope = math.hypot(corner.x - apex.x, corner.z - apex.z) / abs(corner.y - apex.y)
    assert slope == pytest.approx(MU)

    hand.drop()

    def deleted():
        drawn = (marker for array in arrays for marker in array.markers)
        return {(m.ns, m.id) for m in drawn if m.action == Marker.DELETE and m.header.frame_id}

    rig.until(lambda: deleted() >= {(cone.ns, cone.id) for cone in cones}, "the cones' deletion")


def test_diagnostics_give_rate_age_rejections_and_solve_time(rig):
    hand = holding(rig)
    rejected = int(rig.diagnostic("left", lambda entry, _: entry.message == "ok")[1]["rejected"])
    broken = hand.wrench("left")
    broken.wrench.force.x = math.nan
    hand.fingers["left"].publish(broken)

    _, left = rig.diagnostic("left", lambda _, values: int(values["rejected"]) == rejected + 1)
    assert left["topic"] == "left/wrench"
    assert 0 < float(left["rate"]) < 200 and 0 <= float(left["age"]) < 30
    grasp, values = rig.diagnostic("grasp", lambda _, values: int(values["solves"]) > 0)
    assert grasp.level == DiagnosticStatus.OK and values["state"] == "stable"
    assert 0 < float(values["solve_time"]) <= float(values["solve_time_max"])
    assert values["drop"].startswith("yes, from") and f"drop: {values['drop']}" in rig.log()


def test_logs_reach_rosout(rig):
    holding(rig).drop()
    logs = rig.collect(Log, "rosout", LATCHED)
    lost = rig.next(logs, lambda log: "LOST" in log.msg, "the loss in the log")
    assert lost.level == 30
    assert lost.name == f"{rig.namespace[1:]}.grasp_monitor"
    rig.until(lambda: lost.msg in rig.log(), "the same line on the console")

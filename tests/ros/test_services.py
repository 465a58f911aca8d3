"""The services that the node calls, and the service that scores a planner's candidates."""

import math

import pytest
import rclpy
from grasp_monitor.msg import Contact, GraspStatus, SlipWarning
from grasp_monitor.srv import CheckGrasp
from hand import Hand, holding, parameters, ring
from rig import parameter_file
from sensor_interfaces.srv import StartSlipDetection, StopSlipDetection
from std_srvs.srv import Trigger


def test_the_service_is_called_once_for_each_event_even_if_it_never_answers(rig, ros):
    # No executor spins this node, so its requests stay for the test to take.
    server = rclpy.create_node("planner", namespace=rig.namespace, context=ros)
    service = server.create_service(Trigger, "regrasp", lambda _, response: response)

    def take_request():
        return service.handle.service_take_request(Trigger.Request)[0] is not None

    hand = holding(rig, regrasp_service="regrasp")
    rig.diagnostic("grasp")
    for count in (1, 2):
        assert hand.drop().regrasp_count == count
        rig.until(take_request, "the call")
        assert rig.call(Trigger, "reset").success
        hand.hold()
        assert not take_request()
    server.destroy_node()


def test_an_absent_service_is_reported_and_monitoring_goes_on(rig):
    hand = holding(rig, regrasp_service="nobody")
    hand.drop()
    hand.hold()
    rig.until(lambda: "nobody has not answered" in rig.log(), "the warning")


SLIP_DETECTION = {
    "start": {"service": "hub/start", "type": "sensor_interfaces/srv/StartSlipDetection"},
    "stop": {"service": "hub/stop", "type": "sensor_interfaces/StopSlipDetection"},
}


def test_a_sensors_slip_detection_runs_for_each_grasp(rig):
    starts = rig.serve(StartSlipDetection, "hub/start", result=True)
    stops = rig.serve(StopSlipDetection, "hub/stop", result=False)
    hand = Hand(rig)
    rig.start(parameters(slip_detection=SLIP_DETECTION))
    rig.diagnostic("grasp")

    for count in (1, 2):
        assert len(starts) == count - 1
        # Before there is any load.
        hand.squeeze, hand.weight = 20.0, 0.0
        rig.until(lambda count=count: len(starts) == count, "the start")
        hand.hold()
        assert len(stops) == count - 1
        hand.drop()
        rig.until(lambda count=count: len(stops) == count, "the stop")
        assert rig.call(Trigger, "reset").success
    rig.until(lambda: "hub/stop refused" in rig.log(), "the warning")
    assert "hub/start" not in rig.log()


def test_slip_detection_is_started_on_a_driver_that_comes_late(rig):
    holding(rig, slip_detection=SLIP_DETECTION)
    starts = rig.serve(StartSlipDetection, "hub/start", result=True)
    rig.until(lambda: starts, "the start")


def test_a_service_type_that_was_not_built_in_gets_the_build_order(rig):
    start = {"service": "start", "type": "acme_touch/srv/Start"}
    path = parameter_file(rig.folder / "acme.yaml", parameters(slip_detection={"start": start}))
    assert "--packages-up-to acme_touch" in rig.refusal("--params-file", path)


def test_a_candidate_without_mass_needs_no_gravity(rig):
    rig.start(parameters())
    weightless = rig.call(CheckGrasp, "check_grasp", contacts=ring(3), mass=0.0, max_force=5.0)
    assert weightless.success and weightless.force_closure and weightless.holds
    assert weightless.load_margin == math.inf and weightless.disturbance_margin > 0
    assert "gravity" in rig.call(CheckGrasp, "check_grasp", contacts=ring(3), mass=0.1).message


def test_candidates_are_scored_with_the_live_mechanics(rig):
    holding(rig)

    def check(contacts, **fields):
        return rig.call(CheckGrasp, "check_grasp", contacts=contacts, **fields)

    soft = check(ring(2), max_force=20.0, mass=0.5)
    assert soft.success and soft.force_closure and soft.holds
    assert (soft.load_margin, soft.required_force) == pytest.approx((4.893, 4.0875), abs=0.002)
    hard = check(ring(2, torsion=0.0), max_force=2.0, mass=0.5)
    assert hard.success and not hard.force_closure and not hard.holds

    for refused, cause in [
        (check([Contact()]), "normal"),
        (check(ring(2), mass=math.nan), "mass"),
        (check(ring(1025)), "1024"),
    ]:
        assert not refused.success and cause in refused.message
        assert not refused.holds and math.isnan(refused.load_margin)


def test_a_flood_of_large_candidates_is_bounded_and_slip_is_still_reported(rig):
    hand = holding(rig)
    client = rig.client(CheckGrasp, "check_grasp")
    request = CheckGrasp.Request(contacts=ring(1024), max_force=1.0, mass=0.5)
    answers = []

    def is_refusing():
        if sum(not answer.done() for answer in answers) < 40:
            answers.append(client.call_async(request))
        return any(a.done() and "already waiting" in a.result().message for a in answers)

    rig.until(is_refusing, "a refusal")
    hand.squeeze = 3.0
    rig.next(rig.slips, lambda warning: warning.severity == SlipWarning.SLIPPING, "the slip")
    rig.reach(GraspStatus.SLIPPING)

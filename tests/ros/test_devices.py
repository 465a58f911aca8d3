"""Gazebo's contacts and a vendor's own message type, by configuration alone."""

import math

import pytest
from geometry_msgs.msg import Vector3
from grasp_monitor.msg import GraspStatus
from hand import MU, PATIENT, REACH, SIDES, WEIGHT, Frames, parameters
from rclpy.qos import qos_profile_sensor_data
from rig import parameter_file
from robotiq_tsf.msg import StaticData, Taxels
from ros_gz_interfaces.msg import Contact, Contacts, Entity, JointWrench
from xela_server_ros2.msg import Forces, SensorFull, SensStream


class Gazebo:
    """Four points on each pad, in the world frame, with signs that flip on every step."""

    def __init__(self, rig):
        self.rig = rig
        self.publisher = rig.node.create_publisher(Contacts, "contacts", 10)
        self.touching = False
        self.sign = 1.0

    def contact(self, name, side):
        corners = [(x, z) for x in (-0.005, 0.005) for z in (-0.005, 0.005)]
        wrench = JointWrench()
        wrench.body_1_wrench.force = Vector3(y=-self.sign * side * 5.0, z=self.sign * WEIGHT / 8)
        return Contact(
            collision1=Entity(name=f"robot::{name}_finger::collision"),
            collision2=Entity(name="box::link::collision"),
            positions=[Vector3(x=x, y=side * REACH, z=z) for x, z in corners],
            normals=[Vector3(y=self.sign)] * 4,
            depths=[1e-4] * 4,
            wrenches=[wrench] * 4,
        )

    def publish(self):
        self.sign = -self.sign
        if self.touching:
            message = Contacts(contacts=[self.contact(*finger) for finger in SIDES.items()])
            message.header.stamp = self.rig.now()
            self.publisher.publish(message)


class USkin:
    """Two pads of four by four taxels, in one message that has no header."""

    def __init__(self, rig):
        self.publisher = rig.node.create_publisher(SensStream, "skin", qos_profile_sensor_data)
        self.squeeze = 20.0

    def publish(self):
        pads = [
            SensorFull(forces=[Forces(y=side * WEIGHT / 32, z=self.squeeze / 16)] * 16)
            for side in SIDES.values()
        ]
        self.publisher.publish(SensStream(sensors=pads))


class Tsf85:
    """Two pads of 28 raw counts over a baseline, best effort and with no header."""

    def __init__(self, rig):
        self.publisher = rig.node.create_publisher(StaticData, "skin", qos_profile_sensor_data)
        self.pressed = 0

    def publish(self):
        pad = Taxels(values=[9000 + 50 * taxel + self.pressed for taxel in range(28)])
        self.publisher.publish(StaticData(taxels=[pad, pad]))


def uskin_parameters(field="forces"):
    sources = {
        name: {
            "type": "mapped",
            "topic": "skin",
            "message_type": "xela_server_ros2/msg/SensStream",
            "frame": name,
            "fields": {"force": [f"sensors[{index}].{field}[].{axis}" for axis in "xyz"]},
            "force_on": "object",
            "taxels": {
                "rows": 4,
                "columns": 4,
                "row_step": [0.0, 0.004, 0.0],
                "column_step": [0.004, 0.0, 0.0],
            },
            "mu": MU,
            "timeout": PATIENT,
        }
        for index, name in enumerate(SIDES)
    }
    return parameters(sources=sources)


def test_gazebo(rig):
    finger = {"type": "gazebo", "topic": "contacts", "normal": [0, 0, 1], "mu": MU, "timeout": 2.0}
    sources = {name: {**finger, "frame": name, "collision": f"{name}_finger"} for name in SIDES}
    gazebo = Gazebo(rig)
    Frames(rig)
    rig.devices.append(gazebo)
    rig.start(parameters(sources=sources))
    rig.reach(GraspStatus.EMPTY)

    gazebo.touching = True
    status = rig.reach(GraspStatus.STABLE)
    assert status.load_margin == pytest.approx(4.89, abs=0.02)
    assert sorted(contact.normal.y for contact in status.contacts) == pytest.approx([-1, 1])
    gazebo.touching = False
    rig.reach(GraspStatus.LOST)


def test_uskin(rig):
    skin = USkin(rig)
    Frames(rig)
    rig.devices.append(skin)
    rig.start(uskin_parameters())

    status = rig.reach(GraspStatus.STABLE)
    assert status.load_margin == pytest.approx(4.89, abs=0.02)
    assert [contact.torsion > 0 for contact in status.contacts] == [True, True]
    skin.squeeze = 4.0
    rig.reach(GraspStatus.SLIPPING)


def test_raw_counts_give_a_grasp_and_a_loss_and_no_margin(rig):
    pad = {
        "type": "mapped",
        "topic": "skin",
        "message_type": "robotiq_tsf/msg/StaticData",
        "baseline": "first",
        "touch_counts": 220,
        "taxels": {"positions": [0.0, 0.0, 0.0, 0.005, 0.0, 0.0] * 7},
        "timeout": PATIENT,
    }
    sources = {
        name: {**pad, "frame": name, "fields": {"normal_force": f"taxels[{index}].values[::2]"}}
        for index, name in enumerate(SIDES)
    }
    skin = Tsf85(rig)
    Frames(rig)
    rig.devices.append(skin)
    rig.start(parameters(sources=sources, object={"mass": 0.5}))
    rig.reach(GraspStatus.EMPTY)

    skin.pressed = 100
    status = rig.reach(GraspStatus.TOUCHING, lambda held: held.cause == GraspStatus.CAUSE_NO_LOAD)
    assert math.isnan(status.load_margin)
    skin.pressed = 0
    rig.reach(GraspStatus.LOST)


def test_a_wrong_field_path_lists_the_fields_of_the_sourced_type(rig):
    path = parameter_file(rig.folder / "skin.yaml", uskin_parameters("newtons"))
    message = rig.refusal("--params-file", path)
    assert all(word in message for word in ("newtons", "taxels", "forces", "sensor_pos"))

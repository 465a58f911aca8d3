"""The simulated robot as a ROS node. It publishes what a real one would, and nothing else."""

import time

from builtin_interfaces.msg import Time
from geometry_msgs.msg import TransformStamped, WrenchStamped
from rclpy.node import Node
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import JointState
from tf2_msgs.msg import TFMessage
from world import FINGERS, Array, Command, World

SAMPLE_NS = 5_000_000  # The fingertips run at 200 Hz
CYCLE_NS = 10_000_000  # Joints and transforms run at 100 Hz, as the monitor does


class GripperNode(Node):
    """Runs in lockstep with its controller.

    A cycle is simulated only once a command answers the one before. The controller in turn answers
    the monitor's statuses, so a busy machine slows the whole loop and changes no reaction time.
    """

    def __init__(self, world: World, real_time: bool) -> None:
        super().__init__("mujoco_gripper")
        self._world = world
        self._real_time = real_time
        self._now_ns = 1_000_000_000
        self._started = False
        self.stepped_at = time.monotonic()
        self._clock_topic = self.create_publisher(Clock, "/clock", 10)
        self._joints = self.create_publisher(JointState, "/joint_states", 10)
        self._tf = self.create_publisher(TFMessage, "/tf", 10)
        self._wrenches = [self.create_publisher(WrenchStamped, f"/{f}/wrench", 10) for f in FINGERS]
        self.create_subscription(JointState, "/joint_commands", self._on_command, 10)
        self.create_timer(0.02, self._on_idle)

    def _on_command(self, message: JointState) -> None:
        answered_ns = message.header.stamp.sec * 1_000_000_000 + message.header.stamp.nanosec
        stale = self._started and answered_ns <= self._now_ns - CYCLE_NS
        if stale or self._world.finished:
            return
        self._started = True
        if self._real_time:
            time.sleep(max(0.0, self.stepped_at + CYCLE_NS * 1e-9 - time.monotonic()))
        self.stepped_at = time.monotonic()
        x, z, _ = message.position
        self._cycle(Command(x, z, squeeze=message.effort[2]))

    def _on_idle(self) -> None:
        if self._started:
            # The clock is delivered best effort, and the monitor may be waiting for a lost tick.
            self._clock_topic.publish(Clock(clock=self._stamp()))
        else:
            self._cycle(None)

    def _cycle(self, command: Command | None) -> None:
        """Without a command the sensors run, but the trial has yet to begin."""
        for sample in range(CYCLE_NS // SAMPLE_NS):
            if command is not None:
                self._world.advance(command, SAMPLE_NS * 1e-9)
            self._now_ns += SAMPLE_NS
            if sample == 0:
                self._publish_pose()
            self._publish_wrenches()
            self._clock_topic.publish(Clock(clock=self._stamp()))

    def _publish_wrenches(self) -> None:
        readings = self._world.wrenches().tolist()
        for finger, publisher, reading in zip(FINGERS, self._wrenches, readings, strict=True):
            message = WrenchStamped()
            message.header.stamp, message.header.frame_id = self._stamp(), f"{finger}_tip"
            force, torque = message.wrench.force, message.wrench.torque
            force.x, force.y, force.z, torque.x, torque.y, torque.z = reading
            publisher.publish(message)

    def _publish_pose(self) -> None:
        world = self._world
        tips = [self._transform("palm", f"{f}_tip", *world.sensor_pose(f)) for f in FINGERS]
        palm = self._transform("world", "palm", world.palm_position())
        self._tf.publish(TFMessage(transforms=[palm, *tips]))
        joints = JointState(name=["finger_joint"], position=[world.finger_position()])
        joints.header.stamp = self._stamp()
        self._joints.publish(joints)

    def _transform(
        self, parent: str, child: str, position: Array, quaternion: Array | None = None
    ) -> TransformStamped:
        message = TransformStamped(child_frame_id=child)
        message.header.stamp, message.header.frame_id = self._stamp(), parent
        translation, rotation = message.transform.translation, message.transform.rotation
        translation.x, translation.y, translation.z = position.tolist()
        if quaternion is not None:
            rotation.w, rotation.x, rotation.y, rotation.z = quaternion.tolist()
        return message

    def _stamp(self) -> Time:
        seconds, nanoseconds = divmod(self._now_ns, 1_000_000_000)
        return Time(sec=seconds, nanosec=nanoseconds)

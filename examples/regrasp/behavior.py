"""A py_trees behavior that carries an object, deciding from the monitor's status alone."""

from collections.abc import Callable
from dataclasses import dataclass, field

from grasp_monitor.msg import Advice, GraspStatus
from py_trees.behaviour import Behaviour
from py_trees.behaviours import Failure, Running
from py_trees.common import ParallelPolicy, Status
from py_trees.composites import Parallel, Selector, Sequence
from py_trees.decorators import Retry
from rclpy.node import Node
from sensor_msgs.msg import JointState

LIFT_HEIGHT = 0.12  # Metres
MOVE_TIME, GRIP_TIME = 0.7, 0.4  # Seconds that the arm and the fingers are given
SQUEEZE_LAG = 0.06  # Seconds until a new squeeze shows in the status
REGRASP_DELAY = 0.3  # Seconds: a squeeze that has just been raised may yet stop the slip
ATTEMPTS = 3


@dataclass
class Robot:
    """What the leaves share: the last status and the command being sent."""

    first_squeeze: float
    max_squeeze: float
    status: GraspStatus = field(default_factory=GraspStatus)
    x: float = 0.0
    z: float = 0.0
    squeeze: float = 0.0
    next_x: float = 0.0

    @property
    def now(self) -> float:
        stamp = self.status.header.stamp
        return float(stamp.sec + stamp.nanosec * 1e-9)


class Step(Behaviour):
    """Changes the command, then gives the robot time to follow."""

    def __init__(
        self, name: str, robot: Robot, seconds: float, change: Callable[[], dict[str, float]]
    ) -> None:
        super().__init__(name)
        self._robot, self._seconds, self._change = robot, seconds, change
        self._done_at = 0.0

    def initialise(self) -> None:
        vars(self._robot).update(self._change())
        self._done_at = self._robot.now + self._seconds

    def update(self) -> Status:
        return Status.SUCCESS if self._robot.now >= self._done_at else Status.RUNNING


class Tighten(Behaviour):
    """Squeezes as hard as the monitor advises."""

    def __init__(self, robot: Robot) -> None:
        super().__init__("tighten")
        self._robot = robot
        self._settled_at = 0.0

    def update(self) -> Status:
        robot, status = self._robot, self._robot.status
        # The force is NaN, and the comparison false, when squeezing cannot help.
        if status.advice.force > status.squeeze > 0 and robot.now >= self._settled_at:
            # A ratio, because the fingers may deliver less than is commanded.
            ratio = min(status.advice.force / status.squeeze, 3.0)
            robot.squeeze = min(robot.squeeze * ratio, robot.max_squeeze)
            self._settled_at = robot.now + SQUEEZE_LAG
        return Status.RUNNING


class GraspIsWorthKeeping(Behaviour):
    """Fails once the monitor keeps asking for a new grasp, and notes where to take it."""

    def __init__(self, robot: Robot) -> None:
        super().__init__("grasp is worth keeping")
        self._robot = robot
        self._content_at = 0.0

    def initialise(self) -> None:
        self._content_at = self._robot.now

    def update(self) -> Status:
        robot, advice = self._robot, self._robot.status.advice
        if not (
            robot.status.regrasp_needed and advice.action in (Advice.MOVE_GRIP, Advice.REGRASP)
        ):
            self._content_at = robot.now
        if robot.now < self._content_at + REGRASP_DELAY:
            return Status.RUNNING
        robot.next_x = robot.x + advice.offset.x
        return Status.FAILURE


def make_tree(robot: Robot, monitored: bool) -> Behaviour:
    """Picks and carries. If `monitored`, it also tightens, or puts down and tries again."""
    approach = Step("approach", robot, MOVE_TIME, lambda: {"x": robot.next_x})
    close = Step("close", robot, GRIP_TIME, lambda: {"squeeze": robot.first_squeeze})
    lift = Step("lift", robot, MOVE_TIME, lambda: {"z": LIFT_HEIGHT})
    put_down = Step("put down", robot, MOVE_TIME, lambda: {"z": 0.0})
    release = Step("release", robot, GRIP_TIME, lambda: {"squeeze": 0.0})

    carry = Sequence("lift and carry", True, [lift, Running("carry")])
    guards = [Tighten(robot), GraspIsWorthKeeping(robot)] if monitored else []
    guarded = Parallel("hold", ParallelPolicy.SuccessOnAll(), [*guards, carry])
    pick = Sequence("pick", True, [approach, close, guarded])
    give_up = Sequence("let go", True, [put_down, release, Failure("try again")])
    return Retry("regrasp", Selector("attempt", True, [pick, give_up]), ATTEMPTS)


class BehaviorNode(Node):
    """Ticks the tree on each status, and answers each with a command."""

    def __init__(self, robot: Robot, monitored: bool) -> None:
        super().__init__("carry_behavior")
        self.robot = robot
        self.tree = make_tree(robot, monitored)
        self._commands = self.create_publisher(JointState, "/joint_commands", 10)
        self.create_subscription(GraspStatus, "/grasp_monitor/status", self._on_status, 10)

    def _on_status(self, status: GraspStatus) -> None:
        robot = self.robot
        robot.status = status
        if self.tree.status == Status.INVALID and status.state == GraspStatus.NO_DATA:
            return  # Do not begin blind.
        if self.tree.status != Status.FAILURE:
            self.tree.tick_once()
        command = JointState(
            name=["arm_x", "arm_z", "finger_joint"],
            position=[robot.x, robot.z, 0.0],
            effort=[0.0, 0.0, robot.squeeze],
        )
        command.header.stamp = status.header.stamp
        self._commands.publish(command)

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
from std_msgs.msg import Float64MultiArray
from world import GRIP_TIME, LIFT_HEIGHT, WAIT_TIME

MOVE_TIME = 0.7  # Seconds that the arm is given
REGRASP_DELAY = 0.3  # Seconds: a squeeze that has just been raised may yet stop the slip
SLOWER, SLOWING_TIME = 0.7, 0.4  # This share of the speed halves accelerations, in these seconds
ATTEMPTS = 3


@dataclass
class Robot:
    """What the leaves share: the last status and the command being sent."""

    first_grip: float
    status: GraspStatus = field(default_factory=GraspStatus)
    x: float = 0.0
    z: float = 0.0
    grip: float = 0.0
    speed: float = 1.0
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


class SlowDownWhenAdvised(Behaviour):
    """Runs beside the carry. After each slowing it waits for the arm to follow."""

    def __init__(self, robot: Robot) -> None:
        super().__init__("slow down when advised")
        self._robot = robot
        self._followed_at = 0.0

    def update(self) -> Status:
        robot = self._robot
        if robot.status.advice.action == Advice.SLOW_DOWN and robot.now >= self._followed_at:
            robot.speed *= SLOWER
            self._followed_at = robot.now + SLOWING_TIME
        return Status.RUNNING


def make_tree(robot: Robot, may_regrasp: bool) -> Behaviour:
    """Picks and carries. If it `may_regrasp`, it also slows down, or puts down and tries again."""
    wait = Step("wait", robot, WAIT_TIME, dict)
    close = Step("close", robot, GRIP_TIME, lambda: {"grip": robot.first_grip})
    lift = Step("lift", robot, MOVE_TIME, lambda: {"z": LIFT_HEIGHT})
    carry = Sequence("lift and carry", True, [lift, Running("carry")])
    if not may_regrasp:
        return Sequence("pick", True, [wait, close, carry])

    put_down = Step("put down", robot, MOVE_TIME, lambda: {"z": 0.0})
    release = Step("release", robot, GRIP_TIME, lambda: {"grip": 0.0})
    move = Step("move", robot, MOVE_TIME, lambda: {"x": robot.next_x})
    guards = [GraspIsWorthKeeping(robot), SlowDownWhenAdvised(robot)]
    guarded = Parallel("hold", ParallelPolicy.SuccessOnAll(), [*guards, carry])
    pick = Sequence("pick", True, [wait, close, guarded])
    give_up = Sequence("let go", True, [put_down, release, move, Failure("try again")])
    return Retry("regrasp", Selector("attempt", True, [pick, give_up]), ATTEMPTS)


class BehaviorNode(Node):
    """Ticks the tree on each status. It only closes and opens the gripper: the reflex holds."""

    def __init__(self) -> None:
        super().__init__("carry_behavior", start_parameter_services=False)
        self.robot = Robot(first_grip=0.0)
        self.tree: Behaviour | None = None
        self._arm = self.create_publisher(JointState, "/arm_commands", 10)
        self._gripper = self.create_publisher(Float64MultiArray, "/grip_reflex/commands", 10)
        self.create_subscription(GraspStatus, "/grasp_monitor/status", self._on_status, 10)

    def is_heard(self) -> bool:
        return self._gripper.get_subscription_count() > 0

    def start(self, first_grip: float, may_regrasp: bool) -> None:
        self.robot = Robot(first_grip)
        self.tree = make_tree(self.robot, may_regrasp)

    def _on_status(self, status: GraspStatus) -> None:
        robot = self.robot
        robot.status = status
        if self.tree is None:
            return
        is_first = self.tree.status == Status.INVALID
        if is_first and status.state != GraspStatus.EMPTY:
            return  # Do not begin blind.
        before = robot.grip
        if self.tree.status != Status.FAILURE:
            self.tree.tick_once()
        if is_first or robot.grip != before:
            self._gripper.publish(Float64MultiArray(data=[robot.grip]))
        goal = JointState(name=["arm_x", "arm_z"], position=[robot.x, robot.z])
        goal.velocity = [robot.speed] * 2
        goal.header.stamp = status.header.stamp
        self._arm.publish(goal)

"""A test's side of the wire: an rclpy node in its own namespace, and the monitor's process."""

import signal
import subprocess
import time
import uuid
from pathlib import Path

import rclpy
import yaml
from diagnostic_msgs.msg import DiagnosticArray
from grasp_monitor.msg import GraspStatus, SlipWarning
from rclpy.executors import SingleThreadedExecutor
from rclpy.qos import DurabilityPolicy, QoSProfile
from rosgraph_msgs.msg import Clock

ROOT = Path(__file__).resolve().parents[2]
LATCHED = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)
DEADLINE = 60.0  # For what takes a fraction of a second on an idle machine
TICK = 0.01
GLOBAL_TOPICS = ["tf", "tf_static", "clock", "diagnostics", "rosout", "parameter_events"]


def seconds(stamp):
    return stamp.sec + stamp.nanosec * 1e-9


def each(flag, values):
    return [word for value in values for word in (flag, value)]


def parameter_file(path, parameters, node="/**"):
    class WithoutAliases(yaml.SafeDumper):
        def ignore_aliases(self, data):
            return True

    path.write_text(yaml.dump({node: {"ros__parameters": parameters}}, Dumper=WithoutAliases))
    return path


class Rig:
    """Everything runs on the test's thread: each wait spins, and lets `devices` publish."""

    def __init__(self, context, folder):
        self.folder = folder
        self.namespace = f"/test_{uuid.uuid4().hex[:12]}"
        self.node = rclpy.create_node(
            "rig",
            namespace=self.namespace,
            context=context,
            start_parameter_services=False,
            enable_rosout=False,
        )
        self.executor = SingleThreadedExecutor(context=context)
        self.executor.add_node(self.node)
        self.log_path = folder / f"{self.namespace[1:]}.log"
        self.command = ["grasp_monitor_node"]
        self.environment = None
        self.process = None
        self.devices = []
        self.clients = {}
        self.slips = self.collect(SlipWarning, "grasp_monitor/slip")
        self.diagnostics = self.collect(DiagnosticArray, "diagnostics")
        # Last, so that a node that has found this subscription has found the others.
        self.statuses = self.collect(GraspStatus, "grasp_monitor/status")
        self.clock = None

    def __enter__(self):
        return self

    def __exit__(self, failure, *_):
        try:
            if self.process and self.process.poll() is None:
                self.process.send_signal(signal.SIGCONT)
                assert self.stop() == 0
            assert "panicked" not in self.log()
        finally:
            if self.process:
                self.process.kill()
            print(self.log())
            self.executor.shutdown()
            self.node.destroy_node()

    def launch(self, *arguments):
        remaps = [f"__ns:={self.namespace}", *(f"/{name}:={name}" for name in GLOBAL_TOPICS)]
        command = [*self.command, "--ros-args", *each("-r", remaps), *arguments]
        with self.log_path.open("w") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=log, env=self.environment)

    def start(self, parameters, *arguments):
        """Returns once the node is heard. `parameters` is a mapping or a file."""
        if isinstance(parameters, dict):
            parameters = parameter_file(self.log_path.with_suffix(".yaml"), parameters)
        self.launch("--params-file", parameters, *arguments)
        self.until(lambda: self.statuses, "a first status")

    def refusal(self, *arguments):
        """What the node says when it refuses to start."""
        self.launch(*arguments)
        assert self.process.wait(DEADLINE) == 2, self.log()
        return self.log()

    def stop(self, number=signal.SIGINT):
        self.process.send_signal(number)
        return self.process.wait(DEADLINE)

    def log(self):
        return self.log_path.read_text() if self.log_path.exists() else ""

    def now(self):
        return (self.clock.time if self.clock else self.node.get_clock().now()).to_msg()

    def collect(self, kind, topic, qos=100):
        received = []
        self.node.create_subscription(kind, topic, lambda message: received.append(message), qos)
        return received

    def spin(self, duration):
        end = time.monotonic() + duration
        self.executor.spin_once(0)
        while (left := end - time.monotonic()) > 0:
            self.executor.spin_once(left)

    def tick(self, count=1):
        for _ in range(count):
            for device in self.devices:
                device.publish()
            self.spin(TICK)

    def until(self, condition, what):
        end = time.monotonic() + DEADLINE
        while not (result := condition()):
            last = self.statuses[-1].reason if self.statuses else "none"
            assert time.monotonic() < end, f"never saw {what}; the last status: {last}"
            assert self.process.poll() is None, f"the node ended before {what}:\n{self.log()}"
            self.tick()
        return result

    def next(self, received, matches=lambda _: True, what="a message"):
        """The first matching message that arrives from now on."""
        seen = len(received)
        return self.until(lambda: next(filter(matches, received[seen:]), None), what)

    def reach(self, state, also=lambda _: True):
        return self.next(self.statuses, lambda s: s.state == state and also(s), f"state {state}")

    def serve(self, kind, name, **answer):
        """Offers a service, and gives the list of its requests."""
        requests = []

        def respond(request, _):
            requests.append(request)
            return kind.Response(**answer)

        self.node.create_service(kind, name, respond)
        return requests

    def client(self, kind, name, **options):
        if name not in self.clients:
            self.clients[name] = self.node.create_client(kind, f"grasp_monitor/{name}", **options)
            self.until(self.clients[name].service_is_ready, f"the service {name}")
            # The server must find the client too, or its answer is lost.
            self.tick(10)
        return self.clients[name]

    def call(self, kind, name, **fields):
        answer = self.client(kind, name).call_async(kind.Request(**fields))
        self.until(answer.done, f"an answer from {name}")
        return answer.result()

    def diagnostic(self, name, matches=lambda *_: True):
        """The next matching entry of this name, and its values."""

        def entries(message):
            for entry in message.status:
                values = {pair.key: pair.value for pair in entry.values}
                if entry.name.endswith(f": {name}") and matches(entry, values):
                    return entry, values

        return entries(self.next(self.diagnostics, entries, f"the diagnostic {name}"))


class SimulatedClock:
    """Advances by one tick with each tick of the rig, while it runs."""

    def __init__(self, rig, start):
        self.publisher = rig.node.create_publisher(Clock, "clock", 10)
        self.running = True
        self.set(start)
        rig.clock = self
        rig.devices.insert(0, self)

    def set(self, seconds):
        self.time = rclpy.time.Time(nanoseconds=round(seconds * 1e9))

    def publish(self):
        if self.running:
            self.time += rclpy.duration.Duration(seconds=TICK)
        self.publisher.publish(Clock(clock=self.time.to_msg()))

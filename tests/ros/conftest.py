"""The tests here start the built node and talk to it over DDS. Without ROS they fail."""

import os

import pytest
import rclpy
from rig import Rig


@pytest.fixture(scope="session")
def ros(tmp_path_factory):
    """Loopback only, even when pytest is started by hand on a robot's network."""
    os.environ.update(
        ROS_DOMAIN_ID="88",
        ROS_AUTOMATIC_DISCOVERY_RANGE="LOCALHOST",
        ROS_LOG_DIR=str(tmp_path_factory.mktemp("log")),
    )
    if os.environ["ROS_DISTRO"] == "humble":
        os.environ["ROS_LOCALHOST_ONLY"] = "1"
    context = rclpy.Context()
    context.init()
    yield context
    context.shutdown()


@pytest.fixture
def rig(ros, tmp_path):
    with Rig(ros, tmp_path) as rig:
        yield rig

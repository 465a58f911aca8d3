"""The picks of world.sdf with Gazebo's window, ros_gz_bridge, the monitor and rviz."""

from pathlib import Path

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, ExecuteProcess, IncludeLaunchDescription, Shutdown
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch.substitutions import LaunchConfiguration, PathJoinSubstitution
from launch_ros.actions import Node
from launch_ros.substitutions import FindPackageShare

HERE = Path(__file__).resolve().parent


def same_frame(parent: str, child: str) -> Node:
    return Node(
        package="tf2_ros",
        executable="static_transform_publisher",
        arguments=["--frame-id", parent, "--child-frame-id", child],
    )


def generate_launch_description() -> LaunchDescription:
    monitor = [FindPackageShare("grasp_monitor"), "launch", "grasp_monitor.launch.py"]
    engine = ["gz-physics-", LaunchConfiguration("engine"), "-plugin"]
    return LaunchDescription(
        [
            DeclareLaunchArgument(
                "engine",
                default_value="bullet-featherstone",
                choices=["bullet-featherstone", "dartsim"],
                description="Gazebo's physics engine",
            ),
            DeclareLaunchArgument("picks", default_value="3", description="Every third fails"),
            DeclareLaunchArgument("rviz", default_value="true", description="Also start rviz2"),
            ExecuteProcess(
                cmd=["gz", "sim", "-r", "--physics-engine", engine, str(HERE / "world.sdf")],
                output="screen",
                on_exit=Shutdown(),
            ),
            Node(
                package="ros_gz_bridge",
                executable="parameter_bridge",
                parameters=[{"config_file": str(HERE / "bridge.yaml")}],
            ),
            # The frames that the package's rviz file looks at.
            same_frame("world", "picks"),
            same_frame("gantry/palm", "palm"),
            IncludeLaunchDescription(
                PythonLaunchDescriptionSource(PathJoinSubstitution(monitor)),
                launch_arguments=[
                    ("params_file", str(HERE / "params.yaml")),
                    ("use_sim_time", "true"),
                    ("rviz", LaunchConfiguration("rviz")),
                ],
            ),
            ExecuteProcess(
                cmd=[str(HERE / "picks.py"), "--picks", LaunchConfiguration("picks")],
                output="screen",
            ),
        ]
    )

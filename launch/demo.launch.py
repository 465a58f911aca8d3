"""The monitor, watching a simulated gripper that grasps, weakens, drops and grasps again."""

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument, IncludeLaunchDescription, Shutdown
from launch.launch_description_sources import PythonLaunchDescriptionSource
from launch.substitutions import LaunchConfiguration, PathJoinSubstitution
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue
from launch_ros.substitutions import FindPackageShare


def generate_launch_description() -> LaunchDescription:
    share = FindPackageShare("grasp_monitor")
    rviz = LaunchConfiguration("rviz")
    return LaunchDescription(
        [
            DeclareLaunchArgument("rviz", default_value="false", description="Also start rviz2"),
            DeclareLaunchArgument("loop", default_value=rviz, description="Repeat until stopped"),
            IncludeLaunchDescription(
                PythonLaunchDescriptionSource(
                    PathJoinSubstitution([share, "launch", "grasp_monitor.launch.py"])
                ),
                launch_arguments=[
                    ("params_file", PathJoinSubstitution([share, "demo", "params.yaml"])),
                    ("rviz", rviz),
                ],
            ),
            Node(
                package="grasp_monitor",
                executable="demo_gripper",
                parameters=[{"loop": ParameterValue(LaunchConfiguration("loop"), value_type=bool)}],
                output="screen",
                on_exit=Shutdown(),
            ),
        ]
    )

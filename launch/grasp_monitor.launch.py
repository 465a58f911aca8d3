"""Starts the monitor. Include this file from a robot's bring-up."""

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument
from launch.conditions import IfCondition
from launch.substitutions import LaunchConfiguration, PathJoinSubstitution
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue
from launch_ros.substitutions import FindPackageShare


def generate_launch_description() -> LaunchDescription:
    config = PathJoinSubstitution([FindPackageShare("grasp_monitor"), "config"])
    namespace = LaunchConfiguration("namespace")
    clock = {"use_sim_time": ParameterValue(LaunchConfiguration("use_sim_time"), value_type=bool)}
    return LaunchDescription(
        [
            DeclareLaunchArgument(
                "params_file",
                default_value=PathJoinSubstitution([config, "grasp_monitor.yaml"]),
                description="The monitor's parameter file",
            ),
            DeclareLaunchArgument("namespace", default_value="", description="Of the monitor"),
            DeclareLaunchArgument(
                "use_sim_time", default_value="false", description="Take the time from /clock"
            ),
            DeclareLaunchArgument("rviz", default_value="false", description="Also start rviz2"),
            Node(
                package="grasp_monitor",
                executable="grasp_monitor_node",
                namespace=namespace,
                # Not in `parameters`, where launch skips a missing file with only a warning.
                ros_arguments=["--params-file", LaunchConfiguration("params_file")],
                parameters=[clock],
                output="screen",
            ),
            Node(
                package="rviz2",
                executable="rviz2",
                namespace=namespace,
                arguments=["-d", PathJoinSubstitution([config, "grasp_monitor.rviz"])],
                parameters=[clock],
                condition=IfCondition(LaunchConfiguration("rviz")),
            ),
        ]
    )

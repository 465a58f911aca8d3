"""Starts the monitor. Include this file from a robot's bring-up."""

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, GroupAction, OpaqueFunction
from launch.conditions import IfCondition
from launch.substitutions import LaunchConfiguration, PathJoinSubstitution
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue
from launch_ros.substitutions import FindPackageShare


def config_file(name: str) -> PathJoinSubstitution:
    return PathJoinSubstitution([FindPackageShare("grasp_monitor"), "config", name])


def nodes(context: LaunchContext) -> list[Node]:
    namespace = LaunchConfiguration("namespace")
    use_sim_time = LaunchConfiguration("use_sim_time")
    # Passing a default would override the parameter file.
    clock = []
    if use_sim_time.perform(context):
        clock.append({"use_sim_time": ParameterValue(use_sim_time, value_type=bool)})
    reflex = []
    if LaunchConfiguration("reflex").perform(context):
        reflex.append(
            Node(
                package="grasp_monitor",
                executable="grip_reflex",
                namespace=namespace,
                ros_arguments=["--params-file", LaunchConfiguration("reflex")],
                # The gripper gets no commands while the reflex is down.
                respawn=True,
                respawn_delay=1.0,
                output="screen",
            )
        )
    return [
        Node(
            package="grasp_monitor",
            executable="grasp_monitor_node",
            namespace=namespace,
            # Not in `parameters`, where launch skips a missing file with only a warning.
            ros_arguments=["--params-file", LaunchConfiguration("params_file")],
            parameters=clock,
            output="screen",
        ),
        *reflex,
        Node(
            package="rviz2",
            executable="rviz2",
            namespace=namespace,
            arguments=["-d", config_file("grasp_monitor.rviz")],
            parameters=clock,
            condition=IfCondition(LaunchConfiguration("rviz")),
        ),
    ]


def generate_launch_description() -> LaunchDescription:
    arguments = [
        DeclareLaunchArgument(
            "params_file",
            default_value=config_file("grasp_monitor.yaml"),
            description="The monitor's parameter file",
        ),
        DeclareLaunchArgument("namespace", default_value="", description="Of the monitor"),
        DeclareLaunchArgument(
            "use_sim_time",
            default_value="",
            description="Take the time from /clock. Unless given, the parameter file decides",
        ),
        DeclareLaunchArgument(
            "reflex",
            default_value="",
            description="The grip reflex's parameter file. Without one, the reflex is not started",
        ),
        DeclareLaunchArgument("rviz", default_value="false", description="Also start rviz2"),
    ]
    # Outside a group, these defaults would become those of every file that is included later.
    return LaunchDescription([GroupAction([*arguments, OpaqueFunction(function=nodes)])])

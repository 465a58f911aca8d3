<?xml version="1.0"?>
<package format="3">
  <name>grasp_monitor</name>
  <version>0.1.0</version>
  <description>Tells a robot, as it happens, whether its grasp will hold</description>
  <maintainer email="grasp_monitor@example.invalid">The grasp_monitor project</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <buildtool_depend>rosidl_default_generators</buildtool_depend>
  <!-- The distribution's cargo may be older than Cargo.toml asks for: see docs/install.md. -->
  <buildtool_depend>cargo</buildtool_depend>
  <build_depend>libclang-dev</build_depend>

  <!-- What r2r links against -->
  <depend>action_msgs</depend>
  <depend>rcl</depend>
  <depend>rcl_action</depend>
  <depend>rcl_interfaces</depend>
  <depend>rcl_yaml_param_parser</depend>
  <depend>rmw_implementation</depend>
  <depend>unique_identifier_msgs</depend>

  <depend>builtin_interfaces</depend>
  <depend>control_msgs</depend>
  <depend>diagnostic_msgs</depend>
  <depend>geometry_msgs</depend>
  <depend>rosgraph_msgs</depend>
  <depend>sensor_msgs</depend>
  <depend>std_msgs</depend>
  <depend>std_srvs</depend>
  <depend>tf2_msgs</depend>
  <depend>visualization_msgs</depend>

  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>rclpy</exec_depend>
  <exec_depend>rosidl_default_runtime</exec_depend>
  <exec_depend>rviz2</exec_depend>

  <test_depend>python3-pytest</test_depend>
  <test_depend>python3-yaml</test_depend>

  <member_of_group>rosidl_interface_packages</member_of_group>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>

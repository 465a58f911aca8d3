# Robotiq 2F-85, with the frames of robotiq_description. It measures no force, so the squeeze is
# assumed and the load comes from the object's mass or a wrist sensor. Not run on hardware.
/**:
  ros__parameters:
    grasp_frame: robotiq_85_base_link
    gripper:
      topic: /joint_states
      joint: robotiq_85_left_knuckle_joint
      open: 0.0
      closed: 0.7929
      tolerance: 0.018    # 4 of its 227 position counts: closing on nothing may stop that far short
      # An object shows as a stall short of the commanded position, which ros2_control gives since
      # Jazzy. Source pal_statistics_msgs before building this package.
      command:
        topic: /controller_manager/introspection_data/full
        message_type: pal_statistics_msgs/msg/Statistics
        field: "statistics[name=command_interface.robotiq_85_left_knuckle_joint/position].value"
      # Before Jazzy, if it is only ever told to open or close fully, use this in place of command:
      # closes_fully: true
      # If your driver gives the object flag:
      # detected: {topic: /gripper/object_status, message_type: std_msgs/msg/UInt8, values: [1, 2]}
    squeeze: {force: 20.0}    # The gripper's lowest setting; raise it to the one that you use

    # The state is NO_DATA until the load is known. Set object or wrist, or publish on ~/object.
    # The imu is optional, and measures the hand's acceleration.
    # object: {mass: 0.5}
    # imu: {topic: /imu}
    # wrist: {topic: /force_torque_sensor_broadcaster/wrench, hand_mass: 0.93, hand_com: [0.0, 0.0, 0.06]}

    sources:
      left:
        type: pad
        frame: robotiq_85_left_finger_tip_link
        position: [-0.0253, 0.0, 0.032]
        normal: [-1.0, 0.0, 0.0]
        mu: 0.5
        torsion: 0.003
      right:
        type: pad
        frame: robotiq_85_right_finger_tip_link
        position: [0.0253, 0.0, 0.032]
        normal: [1.0, 0.0, 0.0]
        mu: 0.5
        torsion: 0.003

# Robotiq 2F-85 under its maker's driver, robotiq/ros, on Humble or later. Source robotiq_msgs before
# building this package. The gripper measures no force, so the squeeze is assumed and the load
# comes from the object's mass or a wrist sensor. Not run on hardware.
/**:
  ros__parameters:
    grasp_frame: robotiq_85_base_link
    gripper:
      topic: /joint_states
      joint: robotiq_85_left_knuckle_joint
      open: 0.0
      closed: 0.7929
      tolerance: 0.018    # 4 of its 227 position counts: closing on nothing may stop that far short
      detected:
        topic: /robotiq_gripper_status_broadcaster/status
        message_type: robotiq_msgs/msg/GripperStatus
        field: object_detection
        values: [1, 2]    # Stopped by an object while opening, or while closing
        moving: 0
      # PickNik's driver and mock hardware publish no such status. In place of detected, use the
      # commanded position, which ros2_control gives since Jazzy:
      # command:
      #   topic: /controller_manager/introspection_data/full
      #   message_type: pal_statistics_msgs/msg/Statistics
      #   field: "statistics[name=command_interface.robotiq_85_left_knuckle_joint/position].value"
      # Or, if it is only ever told to open or close fully:
      # closes_fully: true
    # The gripper's lowest setting. The effort of a goal limits the motor's current and is no force,
    # so measure yours before you raise this.
    squeeze: {force: 20.0}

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

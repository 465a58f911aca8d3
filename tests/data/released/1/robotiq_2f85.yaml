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
      # An object shows as a stall short of the commanded position, a Float64 in radians.
      command: {topic: /gripper/commanded_position}
      # If the gripper is only ever told to open or close fully, use this in place of command:
      # closes_fully: true
    squeeze: {force: 20.0}    # The gripper's lowest setting; raise it to the one that you use

    # The state is NO_DATA until the load is known. Use any of these, or publish on ~/object.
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

# From `grasp-monitor setup`. Check what is assumed; docs/parameters.md has every key.
# Not found: the squeeze: set squeeze.force to the force of your grasp goal
# Not found: the torsion: with sensors of torque, slowly twist a held object until it turns; or set 2/3 mu r
# Not found: the pads' places on the fingers: measure them, and correct each position
# Not found: the friction: tilt the object on a pad until it slides, and set mu to the tangent
/**:
  ros__parameters:
    grasp_frame: robotiq_85_base_link        # measured: every finger hangs from it
    world_frame: world                       # assumed: its z is up
    gripper:
      topic: /joint_states                   # measured: 100 Hz
      joint: robotiq_85_left_knuckle_joint   # measured
      open: 0.0                              # measured: the widest that it rested
      closed: 0.78941                        # measured: where it closed on nothing
      tolerance: 0.02                        # assumed: an empty close may end a few counts short
      detected:
        topic: /gripper/object_status        # measured: raised while the jaws hold
        message_type: std_msgs/msg/UInt8     # measured
        field: data                          # measured
        values: [1.0, 2.0]                   # assumed: as in Robotiq's status
    squeeze:
      force: 20.0                            # assumed: no sensor measures it
    sources:
      left:
        type: pad                            # measured: no force topic
        frame: robotiq_85_left_finger_tip_link # measured: the joint moves it
        normal: [-1.0, 0.0, 0.0]             # measured: the way that it closed
        position: [-0.027, 0.0, 0.0]         # assumed: the middle of the pad
        mu: 1.2                              # assumed: nothing slid
        mu_range: [1.2, 1.5]                 # assumed: everyday objects
        torsion: 0.0048                      # assumed: 2/3 mu r, for a small patch
      right:
        type: pad                            # measured: no force topic
        frame: robotiq_85_right_finger_tip_link # measured: the joint moves it
        normal: [1.0, 0.0, 0.0]              # measured: the way that it closed
        position: [0.027, 0.0, 0.0]          # assumed: the middle of the pad
        mu: 1.2                              # assumed: nothing slid
        mu_range: [1.2, 1.5]                 # assumed: everyday objects
        torsion: 0.0048                      # assumed: 2/3 mu r, for a small patch
    wrist:
      topic: /force_torque_sensor_broadcaster/wrench # measured: 500 Hz
      timeout: 0.1                           # measured: from its gaps
      force_on: sensor                       # measured: the way that a weight reads
      min_load: 0.5                          # measured: from what the empty hand showed
      hand_mass: 0.102                       # measured: as the empty hand turned
      hand_com: [0.0, 0.0, -0.011]           # measured: the same

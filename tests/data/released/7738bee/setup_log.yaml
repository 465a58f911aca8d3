# From `grasp-monitor setup`. Check what is assumed; docs/parameters.md has every key.
# Not found: the pads' places: record /tf and /tf_static, or correct replay.frames. The node needs these frames on TF
# Not found: a gripper joint: if the hand has one, record /joint_states as it opens and closes
# Not found: the torsion: with sensors of torque, slowly twist a held object until it turns; or set 2/3 mu r
/**:
  ros__parameters:
    grasp_frame: hand                        # assumed: TF shows no fingers
    replay:
      time: t                                # assumed: in s, ms, us or ns
      sensors:
        left:
          force: [left_fx, left_fy, left_fz] # assumed: by the columns' names
        right:
          force: [right_fx, right_fy, right_fz] # assumed: by the columns' names
      frames:
        left:
          position: [-0.02, 0.0, 0.0]        # assumed: the pads face each other
          rpy: [1.5708, 0.0008, 1.5708]      # assumed: the load points down
        right:
          position: [0.02, 0.0, 0.0]         # assumed: the pads face each other
          rpy: [1.5708, 0.0012, -1.5708]     # assumed: the load points down
    sources:
      left:
        type: wrench                         # measured
        topic: /left                         # measured: 100 Hz
        timeout: 0.1                         # measured: from its gaps
        normal: [0.0, 0.0, 1.0]              # assumed: it points out of the pad
        force_on: object                     # assumed: goes with the normal
        mu: 0.6                              # measured: as the object slid, rounded down
        torsion: 0.0024                      # assumed: 2/3 mu r, for a small patch
      right:
        type: wrench                         # measured
        topic: /right                        # measured: 100 Hz
        timeout: 0.1                         # measured: from its gaps
        normal: [0.0, 0.0, 1.0]              # assumed: it points out of the pad
        force_on: object                     # assumed: goes with the normal
        mu: 0.6                              # measured: as the object slid, rounded down
        torsion: 0.0024                      # assumed: 2/3 mu r, for a small patch

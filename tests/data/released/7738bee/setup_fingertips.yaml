# From `grasp-monitor setup`. Check what is assumed; docs/parameters.md has every key.
# Not found: the torsion: with sensors of torque, slowly twist a held object until it turns; or set 2/3 mu r
/**:
  ros__parameters:
    grasp_frame: palm                        # measured: every finger hangs from it
    world_frame: world                       # assumed: its z is up
    gripper:
      topic: /joint_states                   # measured: 100 Hz
      joint: finger_joint                    # measured
      open: 0.0                              # measured: the widest that it rested
      closed: 0.02527                        # measured: where it closed on nothing
    sources:
      left:
        type: wrench                         # measured
        topic: /left/wrench                  # measured: 500 Hz
        timeout: 0.1                         # measured: from its gaps
        normal: [0.0, 0.0, 1.0]              # measured: the way that it pushed
        force_on: sensor                     # measured: the other fingers lie along the normal
        position: [0.0, 0.0, 0.0]            # measured: from the torque
        shape: plane                         # assumed: a flat pad
        mu: 0.5                              # measured: as the object slid, rounded down
        torsion: 0.002                       # assumed: 2/3 mu r, for a small patch
      right:
        type: wrench                         # measured
        topic: /right/wrench                 # measured: 500 Hz
        timeout: 0.1                         # measured: from its gaps
        normal: [0.0, 0.0, 1.0]              # measured: the way that it pushed
        force_on: sensor                     # measured: the other fingers lie along the normal
        position: [0.0, 0.0, 0.0]            # measured: from the torque
        shape: plane                         # assumed: a flat pad
        mu: 0.5                              # measured: as the object slid, rounded down
        torsion: 0.002                       # assumed: 2/3 mu r, for a small patch

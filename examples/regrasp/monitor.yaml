# The monitor is told neither the mass nor the friction.
/**:
  ros__parameters:
    use_sim_time: true
    grasp_frame: palm
    gripper: {topic: /joint_states, joint: finger_joint, open: 0.0, closed: 0.025}
    # Lower than the defaults, since these margins are on the least friction that is possible.
    min_load_margin: 1.2
    slip: {warn: 0.85}
    advice: {margin: 1.35, max_force: 70.0}
    # Quicker than the defaults, for carries of a few seconds.
    grip_force: {hold_time: 0.35, fall_time: 0.5}
    sources:
      left: {type: wrench, topic: /left/wrench, mu: 0.6, mu_range: [0.25, 1.2], torsion: 0.006}
      right: {type: wrench, topic: /right/wrench, mu: 0.6, mu_range: [0.25, 1.2], torsion: 0.006}

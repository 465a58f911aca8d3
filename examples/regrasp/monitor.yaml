# The monitor is told neither the mass nor the friction.
/**:
  ros__parameters:
    use_sim_time: true
    grasp_frame: palm
    gripper: {topic: /joint_states, joint: finger_joint, open: 0.0, closed: 0.025}
    advice: {max_force: 70.0}
    sources:
      left: {type: wrench, topic: /left/wrench, mu: 0.6, mu_range: [0.25, 1.2], torsion: 0.006}
      right: {type: wrench, topic: /right/wrench, mu: 0.6, mu_range: [0.25, 1.2], torsion: 0.006}

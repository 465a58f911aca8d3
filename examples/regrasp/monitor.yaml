# The monitor is told neither the mass nor the true friction, which is 0.55 to 0.75.
/**:
  ros__parameters:
    use_sim_time: true
    grasp_frame: palm
    gripper: {topic: /joint_states, joint: finger_joint, open: 0.0, closed: 0.025}
    advice: {max_force: 40.0}
    sources:
      left: {type: wrench, topic: /left/wrench, normal: [0, 0, 1], force_on: sensor, mu: 0.6, torsion: 0.006}
      right: {type: wrench, topic: /right/wrench, normal: [0, 0, 1], force_on: sensor, mu: 0.6, torsion: 0.006}

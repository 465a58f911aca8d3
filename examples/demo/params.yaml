# The demo's gripper: two soft fingertips with force-torque sensors, holding half a kilogram.
/**:
  ros__parameters:
    grasp_frame: palm
    gripper: {topic: joint_states, joint: finger_joint, open: 0.0, closed: 0.04}
    sources:
      left: {type: wrench, topic: left/wrench, normal: [0, 0, 1], mu: 0.6, torsion: 0.004, timeout: 0.5}
      right: {type: wrench, topic: right/wrench, normal: [0, 0, 1], mu: 0.6, torsion: 0.004, timeout: 0.5}

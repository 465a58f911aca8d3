# config/gazebo.yaml, filled in for world.sdf. It serves both engines.
/**:
  ros__parameters:
    use_sim_time: true
    grasp_frame: gantry/palm
    world_frame: picks      # Gazebo names this frame after the world
    object: {mass: 0.3}     # bullet-featherstone sends no shear, so only this gives the load
    gripper: {joint: left_finger_joint, open: 0.0, closed: 0.04}
    sources:
      left:
        type: gazebo
        topic: /left_finger/contacts
        collision: left_finger
        frame: gantry/left_finger
        normal: [1.0, 0.0, 0.0]
        mu: 0.6
        timeout: 0.1
      right:
        type: gazebo
        topic: /right_finger/contacts
        collision: right_finger
        frame: gantry/right_finger
        normal: [1.0, 0.0, 0.0]
        mu: 0.6
        timeout: 0.1

# Gazebo's contact sensors through ros_gz_bridge, one on each finger. Start the node with
# use_sim_time. Not run against a real Gazebo.
/**:
  ros__parameters:
    grasp_frame: palm
    world_frame: world        # The frame of the contacts, whose frame_id is empty

    # Fortress sends no forces. For it, assume the squeeze and give the object's mass:
    # squeeze: {force: 20.0}
    # object: {mass: 0.5}

    sources:
      left:
        type: gazebo
        topic: /left_finger/contacts
        collision: left_finger    # Part of the name of the finger's collision
        # object: box             # Part of the object's, to ignore the table
        frame: left_finger
        normal: [0.0, 0.0, 1.0]   # Roughly the way that the finger pushes, in that frame
        mu: 0.6
        timeout: 0.05             # Gazebo is silent while nothing touches
      right:
        type: gazebo
        topic: /right_finger/contacts
        collision: right_finger
        frame: right_finger
        normal: [0.0, 0.0, 1.0]
        mu: 0.6
        timeout: 0.05

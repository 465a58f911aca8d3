# Robotiq TSF-85 fingertips on a 2F-85, both under robotiq/ros. Source robotiq_tsf before building
# this package, and start the node with the pads free. Not run on hardware.
/**:
  ros__parameters:
    grasp_frame: robotiq_85_base_link
    gripper: {joint: robotiq_85_left_knuckle_joint, open: 0.0, closed: 0.7929, tolerance: 0.018}

    # The pads read raw counts, so a held object is TOUCHING. For margins, state both of these:
    # squeeze: {force: 20.0}
    # object: {mass: 0.5}

    sources:
      left:
        type: mapped
        topic: /TactileSensor/StaticData
        message_type: robotiq_tsf/msg/StaticData
        frame: robotiq_85_left_finger_tip_link
        position: [-0.0252, 0.0, 0.032]
        normal: [-1.0, 0.0, 0.0]
        fields: {normal_force: "taxels[0].values[]"}
        baseline: first
        touch_counts: 220     # Twice the peak of a resting pad's noise, as its maker gives that
        taxels:               # The driver does not give their spacing or order: check both
          rows: 7
          columns: 4
          row_step: [0.0, 0.0, -0.005]
          column_step: [0.0, -0.005, 0.0]
        mu: 0.5
        torsion: 0.003
      right:
        type: mapped
        topic: /TactileSensor/StaticData
        message_type: robotiq_tsf/msg/StaticData
        frame: robotiq_85_right_finger_tip_link
        position: [0.0252, 0.0, 0.032]
        normal: [1.0, 0.0, 0.0]
        fields: {normal_force: "taxels[1].values[]"}
        baseline: first
        touch_counts: 220
        taxels:
          rows: 7
          columns: 4
          row_step: [0.0, 0.0, -0.005]
          column_step: [0.0, 0.005, 0.0]
        mu: 0.5
        torsion: 0.003

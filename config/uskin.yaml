# Two XELA uSkin pads of 4 by 4 taxels, with forces switched on in the server. Source
# xela_server_ros2 before building this package. Not run on hardware: check the taxels' spacing
# against your model, and the directions of x and y as docs/guide.md says.
/**:
  ros__parameters:
    grasp_frame: palm
    sources:
      left:
        type: mapped
        topic: /xServTopic
        message_type: xela_server_ros2/msg/SensStream
        frame: left_pad       # The middle of the pad, with z out of it; the messages have no header
        force_on: object      # Pressing reads +z
        fields:
          force: ["sensors[0].forces[].x", "sensors[0].forces[].y", "sensors[0].forces[].z"]
        taxels:               # From the top left, line by line
          rows: 4
          columns: 4
          row_step: [0.0, -0.0047, 0.0]
          column_step: [0.0047, 0.0, 0.0]
        mu: 0.6               # No torsion is needed: it is computed from the pressure distribution
      right:
        type: mapped
        topic: /xServTopic
        message_type: xela_server_ros2/msg/SensStream
        frame: right_pad
        force_on: object
        fields:
          force: ["sensors[1].forces[].x", "sensors[1].forces[].y", "sensors[1].forces[].z"]
        taxels:
          rows: 4
          columns: 4
          row_step: [0.0, -0.0047, 0.0]
          column_step: [0.0047, 0.0, 0.0]
        mu: 0.6

# Two Xense camera fingertips under xense_ros2. Put their serial numbers in the topics. The driver
# does not state units, signs or the grid's spacing: check them as docs/guide.md says, and turn an
# axis round with force_scale. Not run on hardware.
/**:
  ros__parameters:
    grasp_frame: palm
    sources:
      left:
        type: mapped
        topic: /xense/OG000001/force
        message_type: std_msgs/msg/Float32MultiArray
        frame: left_pad         # The middle of the gel, with z out of it
        force_on: sensor
        fields:
          force: ["data[0::3]", "data[1::3]", "data[2::3]"]
        taxels:
          rows: 35
          columns: 20
          row_step: [0.0, -0.00085, 0.0]
          column_step: [0.00085, 0.0, 0.0]
        taxel_min_force: 0.002  # A grip is spread over hundreds of taxels
        mu: 0.8
        timeout: 0.2            # The driver sends 30 messages a second by default
      right:
        type: mapped
        topic: /xense/OG000002/force
        message_type: std_msgs/msg/Float32MultiArray
        frame: right_pad
        force_on: sensor
        fields:
          force: ["data[0::3]", "data[1::3]", "data[2::3]"]
        taxels:
          rows: 35
          columns: 20
          row_step: [0.0, -0.00085, 0.0]
          column_step: [0.00085, 0.0, 0.0]
        taxel_min_force: 0.002
        mu: 0.8
        timeout: 0.2

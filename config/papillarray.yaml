# Two Contactile PapillArray pads. Source the driver's message package before building grasp_monitor.
# Not run on hardware: check the directions of x and y as docs/guide.md says.
/**:
  ros__parameters:
    grasp_frame: palm
    friction: {use_estimate: true}    # The pad's own estimate may lower mu, but never raise it
    slip_detection:     # The hub reports slip and friction only between these two calls
      start: {service: /hub_0/start_slip_detection, type: sensor_interfaces/srv/StartSlipDetection}
      stop: {service: /hub_0/stop_slip_detection, type: sensor_interfaces/srv/StopSlipDetection}
    sources:
      left:
        type: mapped
        topic: /hub_0/sensor_0
        message_type: sensor_interfaces/msg/SensorState   # The package's name varies
        frame: left_pad       # At the tip of the centre pillar, with z out of the pad
        force_on: object      # Pressing reads +z
        fields:
          force: [gfx, gfy, gfz]
          torque: [gtx, gty, gtz]
          friction: friction_est
          slip: "pillars[].slip_state"
          touching: "pillars[].in_contact"
          clock: tus
        torque_scale: 0.001   # From N mm
        slip_value: 3         # The slip_state of a pillar that has slipped
        mu: 0.8
        torsion: 0.004
        timeout: 0.3          # The driver publishes nothing for 0.1 s after each service call
      right:
        type: mapped
        topic: /hub_0/sensor_1
        message_type: sensor_interfaces/msg/SensorState
        frame: right_pad
        force_on: object
        fields:
          force: [gfx, gfy, gfz]
          torque: [gtx, gty, gtz]
          friction: friction_est
          slip: "pillars[].slip_state"
          touching: "pillars[].in_contact"
          clock: tus
        torque_scale: 0.001
        slip_value: 3
        mu: 0.8
        torsion: 0.004
        timeout: 0.3

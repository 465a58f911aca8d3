# Two six-axis fingertip sensors behind ros2_control's force-torque broadcaster, each under a flat
# pad. The sign of the force depends on the sensor: check force_on as docs/guide.md says.
# Not run on hardware.
/**:
  ros__parameters:
    grasp_frame: palm
    sources:
      left:
        type: wrench
        topic: /left_fingertip_broadcaster/wrench
        shape: plane                # The contact is located on the pad from the torque
        position: [0.0, 0.0, 0.01]  # A point of the pad's face, in the sensor's frame
        normal: [0.0, 0.0, 1.0]
        force_on: sensor
        mu: 0.6
        torsion: 0.004
      right:
        type: wrench
        topic: /right_fingertip_broadcaster/wrench
        shape: plane
        position: [0.0, 0.0, 0.01]
        normal: [0.0, 0.0, 1.0]
        force_on: sensor
        mu: 0.6
        torsion: 0.004

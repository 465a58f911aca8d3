# Objects on a carried tray, judged against the tilt and acceleration that an IMU measures.
# Without the imu line, only the tilt is known, from TF. Not run on hardware.
/**:
  ros__parameters:
    grasp_frame: tray         # The scene's coordinates
    scene: scenes/tray.yaml   # Relative to this file
    imu: {topic: /tray/imu}
    rate: 50
    min_load_margin: 1.5      # STABLE needs a scene that would stand 1.5 times the tilt and motion

# Objects on a carried tray, judged against the tilt and acceleration that an IMU measures.
# Without the imu line, both are estimated from TF. Not run on hardware.
/**:
  ros__parameters:
    grasp_frame: tray         # The frame of the scene file's positions
    scene: scenes/tray.yaml   # Relative to this file
    imu: {topic: /tray/imu}
    rate: 50
    min_load_margin: 1.5      # STABLE needs objects that would stay put at 1.5 times the tilt and acceleration

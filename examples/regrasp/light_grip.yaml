# Read after monitor.yaml, these thresholds squeeze less than the defaults.
/**:
  ros__parameters:
    # Thin, since these margins are on the least friction that is possible.
    min_load_margin: 1.2
    slip: {warn: 0.85}
    advice: {margin: 1.35}
    # Quick, for carries of a few seconds.
    grip_force: {hold_time: 0.35, fall_time: 0.5}

/**:
  ros__parameters:
    interface: forward_command
    controller: /gripper_controller/commands
    control: position
    self_locking: true
    joint: finger_joint
    closed_position: 0.025
    position_step: 0.0002  # About 3 N on the bar
    max_travel: 0.008
    max_rate: 100.0

/**:
  ros__parameters:
    interface: forward_command
    controller: /gripper_controller/commands
    control: effort  # The simulated controller does not say so itself
    max_effort: 70.0

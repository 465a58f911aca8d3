/**:
  ros__parameters:
    interface: forward_command
    controller: /gripper_controller/commands
    max_effort: 70.0

/**:
  ros__parameters:
    interface: gripper_command
    controller: /gripper_controller/gripper_cmd
    closed_position: 0.0
    max_effort: 40.0

/**:
  ros__parameters:
    interface: gripper_command
    controller: /gripper_controller/gripper_cmd
    closed_position: 0.0
    application_effort: 10.0   # The effort of your own closing goal
    max_effort: 40.0

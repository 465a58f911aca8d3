rosbag2_bagfile_information:
  compression_format: ''
  compression_mode: ''
  custom_data: null
  duration:
    nanoseconds: 9800000000
  files:
  - duration:
      nanoseconds: 9800000000
    message_count: 4454
    path: bullet-featherstone.mcap
    starting_time:
      nanoseconds_since_epoch: 6200000000
  message_count: 4454
  relative_file_paths:
  - bullet-featherstone.mcap
  ros_distro: rosbags
  starting_time:
    nanoseconds_since_epoch: 6200000000
  storage_identifier: mcap
  topics_with_message_count:
  - message_count: 491
    topic_metadata:
      name: /joint_states
      offered_qos_profiles: []
      serialization_format: cdr
      type: sensor_msgs/msg/JointState
      type_description_hash: 
        RIHS01_a13ee3a330e346c9d87b5aa18d24e11690752bd33a0350f11c5882bc9179260e
  - message_count: 1736
    topic_metadata:
      name: /left_finger/contacts
      offered_qos_profiles: []
      serialization_format: cdr
      type: ros_gz_interfaces/msg/Contacts
      type_description_hash: 
        RIHS01_2cf36dd51e105580839fb7d6c028846a6342a8dfd62fde733d05f3e0c9ec4b5b
  - message_count: 1736
    topic_metadata:
      name: /right_finger/contacts
      offered_qos_profiles: []
      serialization_format: cdr
      type: ros_gz_interfaces/msg/Contacts
      type_description_hash: 
        RIHS01_2cf36dd51e105580839fb7d6c028846a6342a8dfd62fde733d05f3e0c9ec4b5b
  - message_count: 491
    topic_metadata:
      name: /tf
      offered_qos_profiles: []
      serialization_format: cdr
      type: tf2_msgs/msg/TFMessage
      type_description_hash: 
        RIHS01_e369d0f05a23ae52508854b66f6aa0437f3449d652e8cbf22d5abe85d020f087
  version: 9

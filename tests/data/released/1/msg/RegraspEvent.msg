# Sent once each time that regrasp_needed rises.

std_msgs/Header header
uint32 number    # The status's regrasp_count
uint32 grasp_id
uint8 state      # As in GraspStatus
uint8 cause      # As in GraspStatus
string reason
Advice advice
diagnostic_msgs/KeyValue[] extras

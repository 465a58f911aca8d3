# Every contact that a source sees now. An empty list means that nothing touches.

std_msgs/Header header
Contact[] contacts

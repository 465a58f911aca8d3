std_msgs/Header header
Contact[] contacts

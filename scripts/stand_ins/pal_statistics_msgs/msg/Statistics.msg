std_msgs/Header header
Statistic[] statistics

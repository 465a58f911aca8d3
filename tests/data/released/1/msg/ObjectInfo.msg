# The object of this pick. It replaces the last one; what it leaves out comes from the parameters.

std_msgs/Header header  # The frame of com when the message arrives. Empty: the grasp frame
float64 mass -1.0       # kg. Negative: use the configured value
bool has_com
geometry_msgs/Point com
float64 mu -1.0         # Of every contact. Negative: use the configured values
float64 torsion -1.0    # Metres. Negative: the configured values, scaled with mu
diagnostic_msgs/KeyValue[] extras

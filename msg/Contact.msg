# One touch between the hand and the object, in the frame of the enclosing header.

string name                   # The link's: its points on one face are one patch. Empty: by position
geometry_msgs/Point position
geometry_msgs/Vector3 normal  # Into the object. Its length is free
bool has_wrench               # False: the source's configured squeeze is assumed
geometry_msgs/Wrench wrench   # On the object; the torque is about position
float64 mu -1.0               # Negative: use the configured value
float64 torsion -1.0          # Metres. Negative: use the configured value

# What would help the grasp.

uint8 NONE = 0
uint8 SQUEEZE = 1        # Squeeze to force
uint8 SLOW_DOWN = 2      # The grasp holds the object at rest, but not through this motion
uint8 MOVE_GRIP = 3      # Grasp again, offset from here towards the centre of mass
uint8 REGRASP = 4        # Put down and grasp again: no allowed squeeze is enough
uint8 CHECK_SENSORS = 5  # The monitor cannot see the grasp

uint8 action
float64 force                 # N: the largest normal force to reach. NaN if squeezing cannot help
geometry_msgs/Vector3 offset  # Metres, in the frame of the enclosing header
string text                   # The same as a sentence

# One contact as the monitor judges it, in the frame of the enclosing header.

uint8 FREE = 0      # Not touching
uint8 STUCK = 1
uint8 AT_RISK = 2   # Near the edge of its cone, or about to reach it
uint8 SLIPPING = 3

string name
uint8 state
geometry_msgs/Point position
geometry_msgs/Vector3 normal   # Unit, into the object
geometry_msgs/Vector3 tangent  # Unit; the axis that mu refers to
geometry_msgs/Vector3 force    # N, on the object
float64 torque                 # N m, on the object, about the normal
float64 mu                     # The friction in use along tangent
float64 mu_across              # The same along normal x tangent
float64 torsion                # Metres
float64 utilization            # Share of the exact cone in use; 1 at slip, NaN if unknown
bool force_assumed             # The force comes from the model, not from a sensor
diagnostic_msgs/KeyValue[] extras

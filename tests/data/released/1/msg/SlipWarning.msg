# A contact became at risk, began to slip or recovered.

uint8 RECOVERED = 0
uint8 AT_RISK = 1
uint8 SLIPPING = 2

uint8 MODE_SLIDING = 0
uint8 MODE_TWISTING = 1

std_msgs/Header header
uint32 grasp_id
string contact
uint8 severity
uint8 mode
geometry_msgs/Vector3 direction  # Unit: the way the object slides, or the axis that it turns about
float64 utilization              # Share of the exact cone in use; 1 at slip
float64 time_to_slip             # Seconds; 0 while slipping, +inf if slip is not coming closer
float64 recommended_force        # N: the normal force here that would restore the margin
diagnostic_msgs/KeyValue[] extras

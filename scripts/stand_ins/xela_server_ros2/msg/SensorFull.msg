uint32 message
float64 time
string model
uint8 sensor_pos
Taxel[] taxels
Forces[] forces

float32[12] pressure
float32[12] temperature
uint32 lost
uint32 reserve

uint16 x
uint16 y
uint16 z

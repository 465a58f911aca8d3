uint16[28] values

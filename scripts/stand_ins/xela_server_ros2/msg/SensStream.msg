SensorFull[] sensors

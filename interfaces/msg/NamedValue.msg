string name
float64 value

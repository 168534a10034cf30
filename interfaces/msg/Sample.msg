# The actors at one of a simulator profile's own sample times, in seconds since the scenario began.
float64 time
Actor[] actors

# How one run came out.
uint64 attempt
uint64 run
# pass, fail or error
string verdict
# The cause of an error; for other runs the scene's words, often none.
string reason
NamedValue[] inputs
NamedValue[] values
float64 simulated_seconds
# The simulated time of the run's last tick.
builtin_interfaces/Time end

# One run to simulate.
# Tells this try from every other, retries included. Later tries have larger numbers.
uint64 attempt
uint64 run
# All noise in the run is a function of this.
uint32 seed
NamedValue[] inputs
# JSON, for scenes whose scenarios are more than numbers.
string case_json
# Replaces the detector by the ground truth, to learn whether a failure was avoidable.
bool perfect_perception
# The resolved campaign as YAML, so that a bag can be scored on its own.
string campaign
# The earliest simulated time at which this run may publish.
builtin_interfaces/Time not_before

# A node's state in the current attempt. Sent on each change, and twice a second as a sign of life.
uint8 PREPARING=0
uint8 READY=1
uint8 FINISHED=2
uint8 FAILED=3
# Failed for a reason that the next scenario will not mend, such as an absent simulator.
uint8 UNAVAILABLE=4

string node
uint32 pid
uint64 attempt
uint8 state
# The cause of a failure, or what the node waits for.
string detail
# The version of the simulator behind this node, if it knows one.
string version

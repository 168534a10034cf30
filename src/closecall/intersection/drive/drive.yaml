# What `closecall intersection drive` runs unless it is given a campaign file. Its options fill in the rest.
scene: intersection

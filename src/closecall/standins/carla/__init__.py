"""Stands in for a CARLA server and carla-ros-bridge together."""

from closecall.standins.faults import COMMON

FAULTS = {
    **COMMON,
    "late-control": "a vehicle control takes effect one tick late",
    "double-tick": "another client ticks the world once",
    "no-collision": "the collision sensor stays silent",
    "false-collision": "it reports a collision with a pedestrian who is far away",
    "fat-walker": "the pedestrian is 0.2 m thicker than the box that is reported",
    "weak-brakes": "the brakes have half their force",
    "strong-brakes": "the brakes have twice their force",
    "hole": "the pedestrian falls through the ground after 1 m",
    "crash-on-destroy": "the bridge ends as it destroys the car, as the real one now and then does",
    "traffic": "another client's car stands in the world",
}

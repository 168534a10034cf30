"""How the car's acceleration follows a demand."""

from closecall.scene.clock import TICK


def follow(acceleration: float, demand: float, jerk: float, share_of_tick: float) -> float:
    """The acceleration after moving toward `demand`, at `jerk` m/s³, for this share of a tick."""
    most = jerk * TICK * share_of_tick
    return acceleration + min(max(demand - acceleration, -most), most)

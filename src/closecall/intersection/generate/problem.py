"""What one step of generation has to find."""

from dataclasses import dataclass, field, replace

from closecall.intersection.case import STOPPED, Frame, Rule, Vehicle
from closecall.intersection.constraints import Event, Timing
from closecall.intersection.generate.sweep import Geometry, Sweep
from closecall.intersection.motion import Motion

PASSING, SEPARATING = "passing", "separating"


@dataclass(frozen=True)
class Mover:
    """A car or a witness. `name` is its term in the logic program, so that no user's text gets there."""

    name: str
    vehicle: Vehicle
    sweep: Sweep
    stops: bool
    exempt: tuple[Rule, ...] = ()
    old: bool = False  # its motion was given, not planned in this step
    motion: Motion | None = None
    timed_stop: bool = False  # a constraint says when it stops

    def distance(self, event: Event) -> float:
        if event.route:
            return (self.sweep.on if event.kind == "on" else self.sweep.off)[event.route]
        return float(getattr(self.sweep, event.kind))

    def stop_time(self) -> float | None:
        """When a settled vehicle comes to rest at the junction, to the nearest piece."""
        assert self.motion is not None
        here = (self.motion.distances >= self.sweep.arrive) & (self.motion.distances < self.sweep.enter)
        return next(iter(self.motion.times[here & (self.motion.speeds <= STOPPED)].tolist()), None)


@dataclass(frozen=True)
class Problem:
    frame: Frame
    geometry: Geometry
    movers: dict[str, Mover]
    timings: list[Timing] = field(default_factory=list)  # their events name movers
    patient: bool = False  # the separating witness should be the latest way through the parent, not the quickest

    @property
    def unsettled(self) -> list[str]:
        return [name for name, mover in self.movers.items() if mover.motion is None]

    def settle(self, name: str, speeds: list[float]) -> "Problem":
        return replace(self, movers=self.movers | {name: replace(self.movers[name], motion=Motion(speeds))})

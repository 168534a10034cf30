"""One of Pro-SiVIC's topics, read in lockstep: the sample that is due, or an error."""

from collections.abc import Callable
from typing import Any

from closecall.errors import RunError
from closecall.simulators.prosivic.commands import SLICE, Wait
from closecall.simulators.prosivic.fields import field
from closecall.simulators.prosivic.settings import STEP, Source

Take = Callable[[float], list[Any]]  # the unread samples, after at most these seconds of waiting for one


class Stream:
    """Time counts in Pro-SiVIC's steps since the scene was loaded."""

    def __init__(self, take: Take, source: Source, wait: Wait, timeout: float, per_step: float) -> None:
        """`per_step` is by how much a timestamp grows in one step."""
        self._take, self.source, self._wait, self._timeout, self._per_step = take, source, wait, timeout, per_step
        self._period = round(source.period / STEP)
        self._heard: dict[int, Any] = {}

    def begin(self) -> None:
        """After a scene is loaded."""
        while self._take(0):
            pass
        self._heard = {}

    def due(self, step: int) -> int:
        """When the latest sample up to `step` was taken."""
        return step - step % self._period

    def at(self, step: int, seconds: float | None = None) -> Any:
        """That sample and no other, so one that is lost or repeated cannot change a result."""
        due, topic = self.due(step), self.source.topic

        def has_come() -> bool:
            for sample in self._take(0 if due in self._heard else SLICE):
                taken = round(field(sample, self.source.timestamp) / self._per_step)
                first = self._heard.setdefault(taken, sample)
                if taken and first is not sample and first.serialize() != sample.serialize():  # 0: nothing yet
                    raise RunError(f"Pro-SiVIC sent two different samples on {topic} for {taken * STEP:g} s")
                if taken > step:
                    raise RunError(
                        f"Pro-SiVIC sent a sample on {topic} for {taken * STEP:g} s at {step * STEP:g} s: "
                        "it must be paused, and its timestamps must count from the load"
                    )
            return due in self._heard

        if not self._wait(has_come, seconds=seconds or self._timeout):
            latest = f"the latest was for {max(self._heard) * STEP:g} s" if self._heard else "none came before it"
            raise RunError(f"Pro-SiVIC's sample on {topic} for {due * STEP:g} s was lost; {latest}")
        self._heard = {due: self._heard[due]}
        return self._heard[due]

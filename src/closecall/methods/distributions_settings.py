"""The `distribution` key of an input. Each kind builds an object with the calls of a frozen scipy.stats one."""

import math
from abc import abstractmethod
from typing import Annotated, Any, Literal

from pydantic import Field

from closecall.errors import BadInput
from closecall.settings import NamedFile, Settings, named


class Kind(Settings):
    weight: float = Field(1, gt=0, description="Its share of a mixture, against the other parts' weights")

    @abstractmethod
    def build(self, low: float, high: float, unit: str) -> Any:
        """`low` and `high` are the input's range, which truncates the result later; `unit` is its unit."""


class Uniform(Kind):
    name: Literal["uniform"]
    min: float | None = Field(None, description="By default the input's own")
    max: float | None = None

    def build(self, low: float, high: float, unit: str) -> Any:
        from scipy import stats

        low, high = low if self.min is None else self.min, high if self.max is None else self.max
        if low >= high:
            raise BadInput(f"a uniform distribution from {low:g} to {high:g} is empty")
        return stats.uniform(low, high - low)


class Normal(Kind):
    name: Literal["normal"]
    mean: float
    sd: float = Field(gt=0, description="Standard deviation")

    def build(self, low: float, high: float, unit: str) -> Any:
        from scipy import stats

        return stats.norm(self.mean, self.sd)


class Lognormal(Kind):
    name: Literal["lognormal"]
    mean: float = Field(gt=0, description="Of the input itself, not of its logarithm")
    sd: float = Field(gt=0, description="Likewise")

    def build(self, low: float, high: float, unit: str) -> Any:
        from scipy import stats

        stretch = math.hypot(1, self.sd / self.mean)
        return stats.lognorm(math.sqrt(2 * math.log(stretch)), scale=self.mean / stretch)


class Histogram(Kind):
    name: Literal["histogram"]
    file: NamedFile = Field(description="A CSV with the columns low, high and count, or one column of measurements")

    def build(self, low: float, high: float, unit: str) -> Any:
        from closecall.methods.histograms import read_histogram

        return read_histogram(self.file, unit, (low, high))


Part = Annotated[Uniform | Normal | Lognormal | Histogram, Field(discriminator="name"), named("")]


class Mixture(Kind):
    name: Literal["mixture"]
    parts: list[Part] = Field(min_length=1, max_length=100)

    def build(self, low: float, high: float, unit: str) -> Any:
        from closecall.methods import distributions

        return distributions.Mixture([p.build(low, high, unit) for p in self.parts], [p.weight for p in self.parts])


Distribution = Annotated[Uniform | Normal | Lognormal | Histogram | Mixture, Field(discriminator="name"), named("")]

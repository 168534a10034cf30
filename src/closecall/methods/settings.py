"""The `method` key of a campaign. Each method is imported only when it is built."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, model_validator

from closecall.methods.estimate.words import describe
from closecall.scene.unused import Unused, unused
from closecall.settings import NamedFile, Settings, at, named

if TYPE_CHECKING:
    from closecall.methods.base import Guide, Input, Method

MAX_RUNS = 100_000_000
MAX_INPUTS = 100


class MethodSettings(Settings):
    default_runs: ClassVar[int] = 100

    def build(self, inputs: dict[str, "Input"], runs: int | None, seed: int) -> "Method":
        """`runs` is the budget; None if it is in seconds alone."""
        raise NotImplementedError

    def describe(self, summary: dict[str, Any]) -> list[str]:
        """Sentences for the closing summary, from summary.json's values."""
        return ["A search seeks failures out, so their share is no probability, and no measure to compare stacks by."]


class Nsga2(MethodSettings):
    name: Literal["nsga2"] = "nsga2"
    population_size: int = Field(10, ge=2, le=100_000)
    crossover_probability: float = Field(0.9, ge=0, le=1)
    crossover_eta: float = Field(20, ge=0, description="SBX's index: the higher, the nearer children stay to parents")
    mutation_probability: float = Field(0.5, ge=0, le=1)
    mutation_share: float = Field(0.1, gt=0, le=1, description="The deviation of a mutation, as a share of each range")
    mutation_sigma: dict[str, Annotated[float, Field(ge=0)]] = Field(
        default_factory=dict, description="Deviations by input, in its own unit, in place of the share"
    )
    failures_first: bool | None = Field(
        None,
        description="Rank failures before passes, and passes by their margin. By default on, unless the margin is "
        "among the objectives or these are the published ones",
    )

    def unused_settings(self) -> Iterator[Unused]:
        if not self.crossover_probability:
            yield from unused(["crossover_eta"], "with a crossover_probability of 0 no parents are crossed")

    def build(self, inputs: dict[str, "Input"], runs: int | None, seed: int) -> "Method":
        from closecall.methods.nsga2 import Nsga2Search

        return Nsga2Search(self, inputs, seed)


class Coverage(MethodSettings):
    default_runs: ClassVar[int] = 500

    name: Literal["coverage"]

    def build(self, inputs: dict[str, "Input"], runs: int | None, seed: int) -> "Method":
        from closecall.methods.coverage import CoverageSearch

        return CoverageSearch(inputs, seed)


class Random(MethodSettings):
    name: Literal["random"]

    def build(self, inputs: dict[str, "Input"], runs: int | None, seed: int) -> "Method":
        from closecall.methods.random import RandomSearch

        return RandomSearch(inputs, seed)

    def describe(self, summary: dict[str, Any]) -> list[str]:
        return ["Scenarios were drawn evenly from the ranges, not as traffic brings them."]


class Table(MethodSettings):
    """Built by the campaign, which reads the file."""

    name: Literal["table"]
    file: NamedFile | None = Field(None, description="A CSV of scenarios; by default the scene's own list")
    frame: Literal["ros", "prescan", "prosivic"] = "ros"
    repeats: int = Field(1, ge=1, le=10_000)

    def unused_settings(self) -> Iterator[Unused]:
        if self.file is None:
            yield from unused(["frame"], "there is no file to convert", "give `file`")

    def describe(self, summary: dict[str, Any]) -> list[str]:
        return []


class Estimate(MethodSettings):
    default_runs: ClassVar[int] = 300

    name: Literal["estimate"]
    design: Literal["adaptive", "monte_carlo", "published"] = "adaptive"
    precision: float | None = Field(
        None, gt=0, lt=1, description="Stop once the sharper interval's half-width is this share of the probability"
    )
    max_probability: float | None = Field(
        None, gt=0, lt=1, description="Exit 1 unless the upper end that holds for any system is at most this"
    )

    @model_validator(mode="after")
    def _has_an_interval(self) -> Self:
        if self.precision and self.design == "published":
            raise at("precision", "the published design has no interval, so it cannot stop at a precision")
        if self.max_probability and self.design == "published":
            raise at("max_probability", "the published design has no interval, so it can meet no limit")
        return self

    def build(self, inputs: dict[str, "Input"], runs: int | None, seed: int, guide: "Guide | None" = None) -> "Method":
        if self.design == "monte_carlo":
            from closecall.methods.estimate.monte_carlo import MonteCarlo

            return MonteCarlo(inputs, runs, seed, self.precision)
        if self.design == "published":
            from closecall.methods.estimate.published import Published

            return Published(inputs, runs, seed)
        from closecall.methods.estimate.adaptive import Adaptive

        return Adaptive(inputs, runs, seed, self.precision, guide)

    def describe(self, summary: dict[str, Any]) -> list[str]:
        return describe(summary, self.max_probability)


AnyMethod = Annotated[Nsga2 | Coverage | Random | Table | Estimate, Field(discriminator="name"), named("nsga2")]

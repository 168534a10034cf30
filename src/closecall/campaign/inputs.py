"""The `inputs` key of a campaign: a range, or a number that fixes the input."""

from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import Discriminator, Field, Tag, model_validator

from closecall.errors import BadInput
from closecall.methods.distributions_settings import Distribution
from closecall.scene.inputs import InputSpec
from closecall.settings import Settings

if TYPE_CHECKING:
    from closecall.methods.base import Input


class Range(Settings):
    """An end that is left out is the scene's own."""

    min: float | None = None
    max: float | None = None
    distribution: Distribution | None = Field(None, description="For an estimate; the range truncates it")

    @model_validator(mode="before")
    @classmethod
    def _from_pair(cls, given: Any) -> Any:
        return {"min": given[0], "max": given[1]} if isinstance(given, list) and len(given) == 2 else given

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError(f"the range is reversed: min {self.min:g} is above max {self.max:g}")
        return self

    def ends(self, spec: InputSpec) -> tuple[float, float]:
        return float(spec.low if self.min is None else self.min), float(spec.high if self.max is None else self.max)

    def for_method(self, spec: InputSpec) -> "Input":
        from closecall.methods.base import Input

        ends = self.ends(spec)
        return Input(*ends, self.distribution and self.distribution.build(*ends, spec.unit))


def refuse_other_unit(name: str, given: "Input", unit: str) -> None:
    """Speeds in km/h, cut to a range in m/s, would give a figure for quite other traffic."""
    if given.distribution and (inside := given.distribution.cdf(given.high) - given.distribution.cdf(given.low)) < 0.25:
        raise BadInput(
            f"inputs.{name}: only {100 * inside:.2g} % of the distribution is in {given.low:g} to {given.high:g}; "
            f"is it in {unit or 'the same unit'}? Convert it, or widen min and max"
        )


RangeOrNumber = Annotated[
    Annotated[Range, Tag("range")] | Annotated[float, Tag("number")],
    Discriminator(lambda given: "range" if isinstance(given, dict | list | Range | bool) else "number"),
]

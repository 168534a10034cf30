"""The `inputs` key of a campaign: a range, or a number that fixes the input."""

from typing import TYPE_CHECKING, Annotated, Any, Self

from pydantic import Discriminator, Tag, model_validator

from closecall.documents import Settings
from closecall.scene.inputs import InputSpec

if TYPE_CHECKING:
    from closecall.methods.base import Input


class Range(Settings):
    """An end that is left out is the scene's own."""

    min: float | None = None
    max: float | None = None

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

        return Input(*self.ends(spec))


RangeOrNumber = Annotated[
    Annotated[Range, Tag("range")] | Annotated[float, Tag("number")],
    Discriminator(lambda given: "range" if isinstance(given, dict | list | Range | bool) else "number"),
]

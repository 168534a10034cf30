"""Settings that a campaign's parts leave unused. A value given for one would look as if it had been tested.

Each part lists what it leaves unused in a method `unused_settings`, whatever the values are. A key counts against a
campaign only if its value is not the default.
"""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from pydantic import BaseModel

Place = tuple[str | int, ...]


class Unused(NamedTuple):
    place: Place  # the key, counted from the part that lists it
    reason: str  # completes "has no effect, since ..."
    remedy: str  # completes "Remove it, or ..."; empty if nothing would make the key act

    @property
    def key(self) -> str:
        return ".".join(map(str, self.place))

    @property
    def cause(self) -> str:
        return f"has no effect, since {self.reason}. Remove it{f', or {self.remedy}' if self.remedy else ''}"


def unused(keys: Iterable[str], reason: str, remedy: str = "") -> Iterator[Unused]:
    """For dotted keys that share their reason."""
    return (Unused(tuple(key.split(".")), reason, remedy) for key in keys)


def below(place: Place, entries: Iterable[Unused]) -> Iterator[Unused]:
    """A part's entries, as the settings that hold the part at `place` see them."""
    return (entry._replace(place=(*place, *entry.place)) for entry in entries)


def changed(settings: BaseModel, entries: Iterable[Unused]) -> list[Unused]:
    """Those entries whose value in `settings` is not the default."""
    return [entry for entry in entries if is_changed(settings, entry.place)]


def is_changed(settings: BaseModel, place: Place) -> bool:
    holder, name = value_at(settings, place[:-1]), str(place[-1])
    # A scene may give a whole group other defaults than its class has, as Euro NCAP's scenes do for the car.
    usual = value_at(_default(settings, str(place[0])), place[1:-1]) if len(place) > 1 else None
    return getattr(holder, name) != (getattr(usual, name) if type(usual) is type(holder) else _default(holder, name))


def value_at(settings: Any, place: Place) -> Any:
    """None if the settings have no such key."""
    for step in place:
        if isinstance(settings, list):
            settings = dict(enumerate(settings))
        settings = settings.get(step) if isinstance(settings, dict) else getattr(settings, str(step), None)
    return settings


def _default(settings: BaseModel, name: str) -> Any:
    return type(settings).model_fields[name].get_default(call_default_factory=True, validated_data=dict(settings))

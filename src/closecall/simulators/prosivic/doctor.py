"""Whether Pro-SiVIC answers, what its DDS domain offers, and whether the campaign's mapping fits that."""

import time
from collections.abc import Iterator

from closecall.errors import RunError
from closecall.simulators.base import Finding
from closecall.simulators.prosivic.bus import Bus
from closecall.simulators.prosivic.commands import Commands, NoAnswer
from closecall.simulators.prosivic.fields import field_paths
from closecall.simulators.prosivic.settings import ProSivic

LOOK = 2.0  # s of listening for topics


def findings(settings: ProSivic) -> Iterator[Finding]:
    if settings.stand_in is True:
        return
    commands = Commands(settings.host, settings.port, settings.timeout)
    try:
        commands.ask("LIST")
        yield True, f"{commands.where} takes commands"
        yield from _topics(settings, Bus(settings.domain, settings.host, settings.idl))
    except NoAnswer as error:
        yield settings.absent(str(error))
    except RunError as error:
        yield False, str(error)


def _topics(settings: ProSivic, bus: Bus) -> Iterator[Finding]:
    deadline = time.monotonic() + LOOK
    while time.monotonic() < deadline:
        offers = bus.offers()
    if not offers:
        yield False, f"{bus.where} offers nothing: load the scene in Pro-SiVIC, and set its DDS transport to RTPS"
        return
    for topic, offer in sorted(offers.items()):
        try:
            fields = ", ".join(field_paths(bus.type_of(offer)))
        except RunError:
            fields = "fields unknown"
        yield True, f"{bus.where} offers {topic} as {offer.type_name}: {fields}"
    for key, source in settings.topics:
        try:
            bus.checked_type(key, source, bus.offer(source.topic, 0))
        except RunError as error:
            is_optional = key in ("radar", "camera")
            yield is_optional, f"{error}{' (it matters only if your stack reads it)' * is_optional}"

"""Gathers the settings that have no effect in a campaign, from its parts and from how they are combined."""

from collections.abc import Collection, Iterator, Set
from typing import TYPE_CHECKING

from closecall.campaign.inputs import Range
from closecall.methods.distributions_settings import Mixture
from closecall.scene.unused import Unused, below, changed, unused
from closecall.sensors import uses

if TYPE_CHECKING:
    from closecall.campaign.settings import Campaign


def without_effect(campaign: "Campaign", subscribed: Collection[str] | None = None) -> list[Unused]:
    """The settings that are not at their defaults, and cannot act.

    `subscribed` holds those of our topics that the user's stack reads. Until that is known, it may read any.
    """
    if subscribed is None:
        subscribed = uses.BY_TOPIC if campaign.external_stacks() else ()
    return changed(campaign, _unused(campaign, {*subscribed, *_recorded_topics(campaign)}))


def _unused(campaign: "Campaign", topics: set[str]) -> Iterator[Unused]:
    for name, part in campaign:
        if hasattr(part, "unused_settings"):
            yield from below((name,), part.unused_settings())
    yield from _unused_by_method(campaign)
    if campaign.scene_name == campaign.scene:  # the code of a user's own scene may read any of the remaining keys
        sensor_keys = campaign.sensor_keys().union(*(uses.BY_TOPIC.get(topic, ()) for topic in topics))
        yield from below(("sensors",), uses.unused_sensor_keys(sensor_keys))
        yield from campaign.unused_by_scene(sensor_keys)
        if not _draws_at_random(campaign, sensor_keys):
            yield from unused(["seed"], "the scenarios are listed, and no part of this campaign has noise")


def _draws_at_random(campaign: "Campaign", sensor_keys: Set[str]) -> bool:
    has_noise = campaign.perception() or campaign.needs_graph() or uses.sensors_at_work(sensor_keys)
    return campaign.method.name != "table" or bool(has_noise)


def _unused_by_method(campaign: "Campaign") -> Iterator[Unused]:
    method, free = campaign.method, campaign.free_inputs()
    if method.name == "table":
        yield from unused(["budget.runs", "budget.seconds"], "a table runs whole", "shorten the table")
    if method.name == "nsga2" and method.mutation_sigma.keys() >= set(free):
        yield from unused(["method.mutation_share"], "mutation_sigma gives the deviation of every input that varies")
    for name, given in campaign.inputs.items():
        if not isinstance(given, Range) or not (distribution := given.distribution):
            continue
        place = "inputs", name, "distribution"
        if method.name != "estimate":
            yield Unused(place, f"{method.name} does not draw from distributions", "use method: estimate")
        elif name not in free:
            yield Unused(place, "min and max fix the input", "widen the range")
        yield Unused((*place, "weight"), "only the parts of a mixture are weighted", "")
        if isinstance(distribution, Mixture) and len(distribution.parts) == 1:
            yield Unused((*place, "parts", 0, "weight"), "the mixture has only this part", "add another part")


def _recorded_topics(campaign: "Campaign") -> set[str]:
    """Those of ours that go into the bags: what the nodes of the graph exchange, and what `record` asks for."""
    if campaign.record.name == "none" or campaign.runs_locally():
        return set()
    perception, remap = campaign.perception(), campaign.graph_settings().remap
    recorded = {uses.TRUTH, *(uses.SENSOR_TOPICS[name] for name in (perception.sensors if perception else ()))}
    if campaign.record.for_rviz:
        recorded |= {uses.TF, uses.ODOMETRY, uses.MARKERS}
    for topic in uses.BY_TOPIC:
        names = [topic, *(new for old, new in remap.items() if _is_topic(old, topic))]
        if any(_is_topic(asked, name) for asked in campaign.record.topics for name in names):
            recorded.add(topic)
    return recorded


def _is_topic(written: str, topic: str) -> bool:
    """A user may write a topic's name with its namespace."""
    return f"/{written}".endswith(f"/{topic.lstrip('/')}")

"""Opens the engine that a campaign names."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from closecall.campaign.runs import Engine
from closecall.campaign.settings import Campaign, Ray
from closecall.engines.local import LocalEngine
from closecall.engines.review import reviewed
from closecall.ros.supervisor import running_workers
from closecall.scene.base import Scene


@contextmanager
def open_engine(campaign: Campaign, scene: Scene, folder: Path, stop: Callable[[], bool]) -> Iterator[Engine]:
    """With every process that it needs. `folder` takes the nodes' logs and the bags in the making."""
    if campaign.engine.name == "local":
        yield reviewed(LocalEngine(scene), scene)
        return
    if isinstance(campaign.engine, Ray):
        from closecall.engines.ray.cluster import joined

        with joined(campaign.engine.address, sum(it.resources.get("CPU", 1) for it in campaign.workers())):
            from closecall.engines.ray.pool import pooled

            with pooled(campaign, campaign.engine, scene, folder, stop) as pool:
                yield pool
        return
    with running_workers(campaign, folder):
        from closecall.engines.ros import connected

        with connected(campaign, scene, folder, stop) as engine:
            yield reviewed(engine, scene)

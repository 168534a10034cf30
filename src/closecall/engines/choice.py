"""Opens the engine that a campaign names."""

import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from closecall import guard
from closecall.campaign.engine_settings import Ray
from closecall.campaign.folder import write_resolved
from closecall.campaign.runs import Engine
from closecall.campaign.settings import Campaign
from closecall.engines.local import LocalEngine
from closecall.engines.review import reviewed
from closecall.scene.base import Scene


@contextmanager
def open_engine(campaign: Campaign, scene: Scene, folder: Path, stop: Callable[[], bool]) -> Iterator[Engine]:
    """With every process that it needs. `folder` takes the nodes' logs and the bags in the making."""
    guard.set_timeout(campaign.engine.timeout)
    if campaign.engine.name == "local":
        yield reviewed(LocalEngine(scene), scene)
        return
    if isinstance(campaign.engine, Ray):
        from closecall.engines.ray.cluster import joined

        with joined(campaign.engine.address, sum(it.resources.get("CPU", 1) for it in campaign.workers())):
            from closecall.engines.ray.pool import pooled  # Ray reads its environment when it is imported

            with pooled(campaign, campaign.engine, scene, folder, stop) as pool:
                yield pool
        return
    from closecall.ros.supervisor import running_workers

    with running_workers(campaign, folder):  # which says so if ROS is missing, before the import would fail
        from closecall.engines.ros import connected

        with connected(campaign, scene, folder, stop) as engine:
            yield engine


@contextmanager
def trial_engine(campaign: Campaign, scene: Scene, stop: Callable[[], bool]) -> Iterator[Engine]:
    """For runs of which nothing is kept."""
    with tempfile.TemporaryDirectory() as folder:
        write_resolved(Path(folder), campaign.resolved())
        with open_engine(campaign, scene, Path(folder), stop) as engine:
            yield engine

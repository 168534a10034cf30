"""A scene from a user's own file, and what stands in for it, so that stored results open without running that file."""

import inspect
from collections.abc import Iterator
from contextlib import chdir, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NoReturn

from pydantic import BaseModel

from closecall import guard
from closecall.campaign.provenance import changed_files
from closecall.campaign.settings import Campaign
from closecall.documents import Document
from closecall.errors import BadInput
from closecall.pedestrian.settings import PedestrianSettings
from closecall.plugins import ClassReference, load_class, source_of
from closecall.scene.inputs import InputSpec
from closecall.scene.settings import Part, SceneSettings

if TYPE_CHECKING:
    from closecall.scene.base import Scene

COLUMNS_OF_OURS = ("run", "seed", "verdict", "reason")
_loaded: dict[str, type[Campaign]] = {}


class _Named(BaseModel):
    scene: ClassReference


def own_model(document: Document, *, stored: bool) -> type[Campaign]:
    """For a document whose `scene` is a class's reference. It is left with the keys that the model takes."""
    from closecall.campaign.store import NAME, Store  # it brings NumPy, which a refused file need not wait for

    reference = document.values["scene"] = document.validate(_Named, stored=stored).scene
    if stored and (document.path.parent / NAME).exists():
        with Store(document.path.parent) as store:
            tested = store.fact("tested")
        changed = _has_changed(tested)
        if changed or reference not in _loaded:
            model = _stand_in(reference, tested["own_scene"], changed=changed)
            document.values = {key: value for key, value in document.values.items() if key in model.model_fields}
            return model
    # The settings cannot be checked before the scene's class is loaded, and loading it may hang.
    with suppress(KeyError, TypeError, ValueError):
        guard.set_timeout(max(float(document.values["engine"]["timeout"]), 1))
    return _model_of(reference)


def load_own_scene(folder: Path) -> None:
    """Run the file of a results folder's own scene, if it has one that is unchanged. The results can then build it."""
    from closecall.campaign.store import Store

    with Store(folder) as store:
        reference, tested = store.fact("campaign")["scene"], store.fact("tested")
    if "own_scene" in tested and not _has_changed(tested):
        _model_of(reference)


def _has_changed(tested: dict[str, Any]) -> bool:
    """Any of the Python files may be one that the scene imports."""
    return any(file.endswith(".py") for file in changed_files(tested))


def _model_of(reference: str) -> type[Campaign]:
    """It runs the scene's file."""
    if reference not in _loaded:
        _loaded[reference] = _joined(reference)
    return _loaded[reference]


def _joined(reference: str) -> type[Campaign]:
    with chdir("."):  # the file may change the working folder, from which paths on the command line count
        scene = load_class(reference)
    if not (isinstance(scene, type) and issubclass(scene, SceneSettings)):
        raise BadInput(f"{reference} is no scene: it must derive from PedestrianSettings or SceneSettings")
    if inspect.isabstract(scene):
        raise BadInput(f"{reference} lacks {' and '.join(sorted(scene.__abstractmethods__))}")

    class Own(scene, Campaign):  # type: ignore[misc,valid-type]
        def files(self) -> Iterator[Path]:
            yield from filter(None, [source_of(reference)])
            yield from super().files()

        def input_specs(self) -> dict[str, InputSpec]:
            specs = scene.input_specs(self)
            if not isinstance(specs, dict) or not specs or not all(isinstance(it, InputSpec) for it in specs.values()):
                raise ValueError(f"{reference}: input_specs() must return an InputSpec for each input's name")
            if taken := [name for name in specs if name.lower() in COLUMNS_OF_OURS]:
                raise ValueError(f"{reference}: no input may be called {taken[0]}, which is a column of the results")
            return specs

        def build(self) -> "Scene":
            built = scene.build(self)
            if lacking := {"margin", *built.objectives} - set(built.values):
                raise BadInput(f"{reference}: the scene's values lack {min(lacking)}")
            if shared := set(self.input_specs()) & set(built.values):
                raise BadInput(f"{reference}: {min(shared)} is the name of both an input and a value")
            return built

    return Own


def _stand_in(reference: str, recorded: dict[str, Any], *, changed: bool) -> type[Campaign]:
    bases = (PedestrianSettings, Campaign) if recorded["pedestrian"] else (Campaign,)

    class Absent(*bases):  # type: ignore[misc]
        def input_specs(self) -> dict[str, InputSpec]:
            return {name: InputSpec(*spec) for name, spec in recorded["inputs"].items()}

        def control(self) -> Part | None:
            return super().control() or (Part() if recorded["controlled"] else None)

        def caveats(self) -> list[str]:
            return [*recorded["caveats"], *(["A Python file has changed or gone since these runs."] if changed else [])]

        def build(self) -> NoReturn:
            state = (
                "or another Python file has changed or gone since these runs"
                if changed
                else "is loaded only with --load-scene"
            )
            raise BadInput(f"the scene {reference} {state}")

        def place(self, inputs: dict[str, Any]) -> NoReturn:
            self.build()

    return Absent

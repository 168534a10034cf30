"""Notices a stack that is edited while its campaign runs, and tells that from what the stack itself writes."""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from closecall.campaign.file_kinds import WEIGHTS, is_code, is_source
from closecall.campaign.provenance import digest_of, has_digest
from closecall.campaign.runs import Ask, Engine, Runs, Scenarios, never
from closecall.campaign.settings import Campaign
from closecall.campaign.stack_files import StackFiles
from closecall.campaign.store import Store
from closecall.errors import CannotFinish

SETTLING = 2  # outcomes, by which a stack has started, run, and perhaps been started again
PATIENCE = 20  # looks take no more than one part in this many of the time

Stamp = tuple[int, int] | None  # a file's size, and when it last changed


def pattern_of(file: str) -> str:
    """One for all of a series of numbered or dated files."""
    return re.sub(r"\d+", "#", Path(file).name)


@contextmanager
def watching_stack(campaign: Campaign, store: Store, opening: AbstractContextManager[Engine]) -> Iterator[Engine]:
    """The engine of `opening`, which raises CannotFinish rather than yield an outcome of an edited stack."""
    if not (stack := StackFiles(campaign)).files:
        with opening as engine:
            yield engine
        return
    watch = _StackWatch(campaign, stack, store)
    try:
        with opening as engine:
            try:
                yield _Watched(engine, watch.before_storing)
            finally:
                watch.look()
    finally:
        watch.after_ending()


class _StackWatch:
    """The system does not say who wrote a file, so the moment and the kind of the change decide.

    Code that changes was edited. Another file is the stack's own output if it is new, if it changes while the stack
    starts or ends, or if it is data that only grows. Parameters, weights and files that the campaign names must change
    twice at such moments, since a user may well save one just after the start. Output is struck from `tested`, and the
    fact `stack_writes` has the patterns of its names.
    """

    def __init__(self, campaign: Campaign, stack: StackFiles, store: Store) -> None:
        self._campaign, self._store, self._tested = campaign, store, store.fact("tested")
        self._known, self._named = set(map(str, stack.files + stack.links)), set(stack.named)
        self._stamps = {file: _stamp(file) for file in self._tested["files"] if file in self._known}
        for file in self._stamps:  # it may have changed since it was hashed, a moment ago
            if is_source(Path(file)) and not has_digest(Path(file), self._tested["files"][file]):
                self._stamps[file] = None
        self._outputs = set(store.fact("stack_writes", []))
        self._changed_once: set[str] = set()
        self._outcomes, self._due, self._has_ended = 0, 0.0, False

    def before_storing(self) -> None:
        self._outcomes += 1
        if (began := time.monotonic()) >= self._due or self._outcomes <= SETTLING:
            self.look()
            self._due = began + PATIENCE * (time.monotonic() - began)
        if self._outcomes == SETTLING:
            self._note_new_files()  # now as well, since the campaign may be killed

    def after_ending(self) -> None:
        self._has_ended = True
        self._note_new_files()
        self.look()

    def look(self) -> None:
        changed = {file: now for file, before in self._stamps.items() if (now := _stamp(file)) != before}
        edited = []
        for file, now in changed.items():
            before, self._stamps[file] = self._stamps[file], now
            if not has_digest(Path(file), self._tested["files"][file]) and not self._may_be_output(file, before):
                edited.append(file)
        if struck := changed.keys() - self._stamps.keys():
            self._note_outputs(struck)
        if edited:
            raise CannotFinish(f"{edited[0]} changed while the campaign ran; put it back to resume, or start anew")

    def _may_be_output(self, file: str, before: Stamp) -> bool:
        """Once that is sure, the file is struck off."""
        path, digests = Path(file), self._tested["files"]
        has_grown = not is_source(path) and before and path.is_file() and digest_of(path, before[0]) == digests[file]
        if is_code(path) or not (has_grown or self._has_ended or self._outcomes <= SETTLING):
            return False
        is_likely_input = is_source(path) or path.suffix in {*WEIGHTS, ".json"} or path in self._named
        if has_grown or not is_likely_input or file in self._changed_once:
            del self._stamps[file], digests[file]
        self._changed_once.add(file)
        return True

    def _note_new_files(self) -> None:
        now = StackFiles(self._campaign)
        if new := set(map(str, now.files + now.links)) - self._known:
            self._note_outputs(new)

    def _note_outputs(self, files: set[str]) -> None:
        self._outputs.update(map(pattern_of, files))
        self._store.note(tested=self._tested, stack_writes=sorted(self._outputs))


class _Watched:
    def __init__(self, engine: Engine, check: Callable[[], None]) -> None:
        self._engine, self._check, self.simulator_version = engine, check, engine.simulator_version

    def run(self, scenarios: Scenarios, stop: Ask, *, perfect: bool = False, enough: Ask = never) -> Iterator[Runs]:
        for runs in self._engine.run(scenarios, stop, perfect=perfect, enough=enough):
            self._check()
            yield runs

    def take_bag(self, run: int) -> Path | None:
        return self._engine.take_bag(run)


def _stamp(file: str) -> Stamp:
    try:
        status = Path(file).stat()
    except OSError:
        return None
    return status.st_size, status.st_ctime_ns

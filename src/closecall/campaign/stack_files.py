"""The files that make up a user's stack or scene.

What a program loads cannot be read off its text: a script may build a file's name from variables. So the whole folder
of each piece of code counts, and so does whatever the code and parameters in that folder refer to elsewhere.
"""

import os
import re
import shutil
import tempfile
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from closecall.campaign import references
from closecall.campaign.file_kinds import contents, is_code, is_source
from closecall.campaign.settings import Campaign
from closecall.documents import Document
from closecall.guard import from_start
from closecall.plugins import package_of, source_of
from closecall.scene.stack import ExternalStack

MOST_ENTRIES = 20_000  # of folders, code and parameters, nearest first; and as many data files
MOST_SEARCHED = 2_000  # files that are searched for references
_CAMPAIGN_KEY = re.compile(rb"^(scene|detector|brakes|driver|method|budget|engine|inputs) *:", re.MULTILINE | re.I)


class StackFiles:
    """`files` in the order found. `named` are the files and folders that the campaign itself names for its stack."""

    def __init__(self, campaign: Campaign) -> None:
        self.files: list[Path] = []
        self.named: list[Path] = []
        self.links: list[Path] = []  # one may be pointed at another of the files
        self.is_complete = True
        self._options: set[Path] = set()
        self._campaign, self._seen = campaign, set[Path]()
        self._pending: deque[Path] = deque()
        self._nearby_data: list[Path] = []  # last in line, so that a data set cannot crowd out the code
        self._working_folders: list[Path] = []
        for stack in campaign.external_stacks():
            self._start_from_command(stack)
        for reference, options in _plug_ins(campaign):
            self._start_from_class(reference, options)
        self._follow()

    def _start_from_command(self, stack: ExternalStack) -> None:
        if not (command := stack.start_command()):
            return  # the user starts it, from files that we cannot know
        folder = Path(stack.folder)
        self._working_folders.append(folder)
        words = {part for word in command for part in (word, word.partition("=")[2], *re.split(r"[\s=:,;'\"]+", word))}
        self._name(path for word in sorted(words) for path in references.paths_named(word, [folder]))
        if command[0] not in ("python", "python3", "ros2") and (program := shutil.which(command[0])):
            self._name([Path(program).resolve()])
        self._add([folder, *references.packages_started(" ".join(command))])

    def _start_from_class(self, reference: str, options: Any) -> None:
        if not (file := source_of(reference)):
            return
        self._name([file])
        bases = [from_start(Path()), file.parent]
        named = [path for text in _texts_in(options) for path in references.paths_named(text, bases)]
        self._options.update(named)
        self._name(named)

    def _name(self, paths: Iterable[Path]) -> None:
        for path in paths:
            if not path.is_relative_to("/dev") and not path.is_relative_to("/proc"):
                self.named.append(path)
                self._add([path])

    def _add(self, paths: Iterable[Path]) -> None:
        for path in paths:
            if path not in self._seen:
                self._seen.add(path)
                self._pending.append(path)

    def _follow(self) -> None:
        looked_at = searched = 0
        while self._pending and (looked_at := looked_at + 1) <= MOST_ENTRIES:
            path = self._pending.popleft()
            if not os.access(path, os.R_OK):
                continue
            if path.is_dir():
                self._list(path)
            elif path.is_file() and not self._is_campaign_file(path):
                self.files.append(path)
                if is_source(path) and (searched := searched + 1) <= MOST_SEARCHED:
                    self._add(filter(_is_specific, references.referred_to_by(path, self._working_folders)))
                    self._add(_home_of(path))
        data = [file for file in self._nearby_data if file not in self._seen]
        self.files += data[:MOST_ENTRIES]
        self.is_complete = not self._pending and searched <= MOST_SEARCHED and len(data) <= MOST_ENTRIES

    def _list(self, folder: Path) -> None:
        """Of the home folder and its like, only the code and parameters at the top count."""
        is_specific = _is_specific(folder)
        for entry in contents(folder, is_named=folder in self._options):
            path = folder / entry.name
            if not is_specific and not (is_source(path) and entry.is_file()):
                continue
            if entry.is_symlink():
                self.links.append(path)
                self._add([Path(os.path.realpath(path))])
            elif entry.is_dir() or is_source(path):
                self._add([path])
            elif entry.is_file() and os.access(path, os.R_OK):
                self._nearby_data.append(path)

    def _is_campaign_file(self, file: Path) -> bool:
        """Its settings are compared one by one, since the budget may change."""
        if file.suffix in (".yaml", ".yml") and file not in self.named:
            # An own scene's checks may raise anything on a file that was not meant for them.
            with suppress(Exception), file.open("rb") as opened:
                if _CAMPAIGN_KEY.search(opened.read(references.LONGEST_TEXT)):
                    return bool(Document(file).validate(type(self._campaign), stored=True))
        return False


def _plug_ins(campaign: Campaign) -> Iterator[tuple[str, Any]]:
    """Each class of the user's, with the settings that it is given."""
    if ":" in campaign.scene:
        yield campaign.scene, [value for key, value in campaign if key not in Campaign.model_fields]
    for _, part in campaign:
        if hasattr(part, "class_"):
            yield part.class_, part.options


def _texts_in(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts_in(item)


def _home_of(file: Path) -> list[Path]:
    """The package or the folder that a piece of code may load others from."""
    if not is_code(file):
        return []
    if file.suffix == ".py" and (package := package_of(file)) != file:
        return [package]
    if references.is_system(file) or file.with_name("activate").exists():  # it lies among other people's programs
        return []
    # A package of ROS keeps its launch files and its parameters in neighbouring folders.
    return [file.parents[1] if file.parent.name == "launch" else file.parent]


def _is_specific(path: Path) -> bool:
    """False for the folders that hold everything."""
    return not any(Path(it).is_relative_to(path) for it in (Path.home(), tempfile.gettempdir(), "/tmp"))

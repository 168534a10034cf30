"""What the processes of a graph print."""

from pathlib import Path


def folder_in(results: Path) -> Path:
    (results / "logs").mkdir(exist_ok=True)
    return results / "logs"


class Tail:
    """Follows the logs of a results folder, from the moment that it is made."""

    def __init__(self, results: Path) -> None:
        self._folder = folder_in(results)
        self._sizes = {log: log.stat().st_size for log in self._folder.glob("*.log")}

    def read(self) -> dict[str, bytes]:
        """What each log has gained since the last call, by its file's name."""
        printed = {}
        for log in self._folder.glob("*.log"):
            with log.open("rb") as file:
                file.seek(self._sizes.get(log, 0))
                if news := file.read():
                    printed[log.name], self._sizes[log] = news, file.tell()
        return printed

"""The figures of docs/carla.md and docs/prosivic.md: each relay and its stand-in against the built-in simulator.

PYTHONPATH=test python benchmarks/relays.py [carla] [prosivic]
"""

import os
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

import psutil
from support.command import summary
from support.relays import against_builtin, drawn, environment

SCENARIOS = 50
BOUNDARY = 0.1  # m of margin


class Watch(threading.Thread):
    """The CPU seconds and the memory of the relay and the stand-in, from when the stand-in is up."""

    def __init__(self, store):
        super().__init__(daemon=True)
        self.store, self.first, self.last, self.ended = store, {}, {}, threading.Event()

    def run(self):
        while not self.ended.wait(0.1):
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    words = process.cmdline()
                    name = "stand-in" if "closecall.standins" in words else "relay" if "simulator" in words else None
                    if name and "python" in words[0]:
                        self.last[name] = sum(process.cpu_times()[:2]), process.memory_info().rss / 1e6
                        if len(self.first) < 2 and self._has_begun():
                            self.first.setdefault(name, self.last[name])

    def _has_begun(self):
        log = self.store / "logs/simulator-command.log"
        return log.exists() and log.stat().st_size > 0


def measure(simulator, label, *sets):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        watch = Watch(folder / "relay/out")
        watch.start()
        relay_sets, points = ["simulator.stand_in=true"], drawn(simulator, SCENARIOS, seed=1)
        pairs = against_builtin(simulator, folder, points, *sets, relay_sets=relay_sets, env=environment(simulator))
        watch.ended.set()
        totals = summary(folder / "relay/out")
    clear = [(seen, expected) for seen, expected in pairs if abs(float(expected["margin"])) > BOUNDARY]
    agree = sum(seen["verdict"] == expected["verdict"] for seen, expected in clear)
    apart = max(abs(float(seen["min_dist"]) - float(expected["min_dist"])) for seen, expected in pairs)
    cpu = sum(watch.last[name][0] - watch.first[name][0] for name in watch.first)
    print(
        f"{simulator}, {label}: {agree} of {len(clear)} verdicts agree ({totals['failures']} failures, "
        f"{totals['retried']} retried); min_dist within {apart:.4f} m; "
        f"{totals['simulated_seconds'] / totals['wall_seconds']:.1f} times real time with the whole graph, "
        f"{totals['simulated_seconds'] / cpu:.1f} by the CPU time of relay and stand-in; "
        f"load {os.getloadavg()[0]:.1f}; "
        + ", ".join(f"{name} {watch.first[name][1]:.0f} to {watch.last[name][1]:.0f} MB" for name in watch.first)
    )


if __name__ == "__main__":
    for chosen in sys.argv[1:] or ["carla", "prosivic"]:
        measure(chosen, "no brakes", "detector=mock", "brakes=none")
        measure(chosen, "reference detector and brakes")

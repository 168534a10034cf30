"""The command channel: one connection, one command without a terminator, one reply."""

import socket
import sys
from contextlib import suppress

from closecall.simulators.prosivic.network import join
from closecall.standins.faults import Faults
from closecall.standins.prosivic.scene import CAR, PEDESTRIAN, SCRIPT, STEP, Refused, Scene
from closecall.standins.prosivic.topics import FAULT_AT, Topics

MOST_STEPS = 100_000  # in one `pass`


def serve(port: int, domain: int, tag: str, faults: Faults) -> None:
    """Until the process is ended, or QUIT."""
    simulator = Simulator(Topics(participant := join(domain, tag=tag), faults), faults)
    with socket.create_server(("127.0.0.1", port)) as listener:
        print(f"Pro-SiVIC stand-in, on port {port} and in DDS domain {participant.get_domain_id()}", flush=True)
        while True:
            listener.settimeout(STEP if simulator.is_playing else 0.5)
            try:
                channel, _ = listener.accept()
            except TimeoutError:
                simulator.run(1 if simulator.is_playing else 0)
                continue
            with channel, suppress(OSError):  # a client that leaves early harms nobody else
                channel.settimeout(5)
                channel.sendall(simulator.answer(channel.recv(1024).decode(errors="replace")).encode())


class Simulator:
    def __init__(self, topics: Topics, faults: Faults) -> None:
        self._topics, self._faults = topics, faults
        self._scene: Scene | None = None
        self.is_playing = False

    def answer(self, command: str) -> str:
        try:
            return self._obey(command.split(" ")) or "OK"
        except Refused as refusal:
            return f"NOK {refusal}"

    def run(self, steps: int) -> None:
        for _ in range(steps):
            assert self._scene
            self._scene.step()
            if self._scene.steps == FAULT_AT:
                self._faults.break_down_if_asked()
            self._topics.publish(self._scene)

    def _obey(self, words: list[str]) -> str | None:
        match words, self._scene:
            case ["QUIT"], _:
                sys.exit(0)
            case ["LIST"], scene:
                return f"{CAR} {PEDESTRIAN}" if scene else None
            case ["LOAD", script], _ if script != SCRIPT:
                raise Refused(f"cannot open {script}")
            case (["LOAD", _], _) | (["STOP"], Scene()):
                self._scene, self.is_playing = Scene(self._faults), False
                if words[0] == "LOAD":
                    self._topics.begin()
            case _, None:
                raise Refused("no scene is loaded")
            case ["PLAY" | "PAUSE" as verb], Scene() as scene:
                self.is_playing, scene.is_paused = verb == "PLAY", verb == "PAUSE"
            case ["SYNCHRODDS"], _:
                pass
            case ["GETP", "timeWrapper", "SimuTime"], Scene() as scene:
                return f"{scene.steps * STEP:.3f}"
            case ["COMD", "pass", steps], Scene(is_paused=True) as scene if (
                steps.isdecimal() and int(steps) <= MOST_STEPS
            ):
                self.run(int(steps))
                return "BROKEN" if scene.steps == FAULT_AT and "garble" in self._faults else None
            case ["COMD", target, *numbers], Scene() as scene:
                scene.obey(target, numbers)
            case ["SETP", thing, setting, *numbers], Scene() as scene:
                scene.obey(f"{thing}.Set{setting}", numbers)
            case _:
                raise Refused("unknown command")
        return None

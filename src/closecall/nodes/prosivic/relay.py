"""Stages a pedestrian scene in Pro-SiVIC: commands over TCP, samples over DDS, one tick at a time."""

import math
import socket
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from closecall import wire
from closecall.errors import RunError, Unavailable
from closecall.nodes.prosivic import sensors
from closecall.nodes.relay import RelayNode
from closecall.pedestrian.motion import WALKER
from closecall.scene.actors import EGO, VX, VY, YAW, Actors, X, Y
from closecall.scene.base import Frame, Scenario
from closecall.scene.clock import TICK, TICK_NS, TICK_RATE
from closecall.simulators.base import CAMERA_INFO, IMAGE, RADAR_POINTS
from closecall.simulators.placement import Placement
from closecall.simulators.prosivic.commands import Commands, NoAnswer
from closecall.simulators.prosivic.fields import field
from closecall.simulators.prosivic.settings import STEP, ProSivic, missing_cyclone
from closecall.simulators.prosivic.stream import Stream

if TYPE_CHECKING:
    from closecall.simulators.prosivic.bus import Bus

KMH_PER_MS = 3.6
STEPS = round(TICK / STEP)  # in a tick
LEAD_IN = 2  # ticks before the first frame; nothing is published at time 0, and the first sample is not to be trusted
OUT_OF_SIGHT = (-1000.0, -1000.0)  # the pedestrian's place during a warm-up
SAME_SPEED = 1e-7  # m/s; commands have six decimals
FIRST_SAMPLE = 0.2  # s of waiting on a new topic, before the scene is stepped again
STAND_IN_TYPES = "standin::"  # how the stand-in's type names begin


class ProSivicRelay(RelayNode[ProSivic]):
    """No brake command is public, so the car is given each tick's mean speed, and its cruise control holds that."""

    def set_up(self) -> None:
        super().set_up()
        settings = self.settings
        self._is_private = settings.stand_in is True and not settings.restart_command
        self._host, self._port = ("127.0.0.1", _free_port()) if self._is_private else (settings.host, settings.port)
        self._wait = partial(self.await_simulator, every=0)
        self._commands = Commands(self._host, self._port, settings.timeout, self._wait)
        self._bus: Bus | None = None
        self._streams: dict[str, Stream] = {}
        self._is_connected, self._now, self._step = False, 0, 0

    def stand_in_command(self) -> list[str]:
        options = ["--port", self._port, "--domain", self.settings.domain, "--tag", self._port]
        return ["python", "-m", "closecall.standins", "prosivic", *map(str, options)]

    def is_connected(self) -> bool:
        return self._is_connected

    def connect(self, seconds: float) -> None:
        if missing := missing_cyclone():
            raise Unavailable(missing)
        from closecall.simulators.prosivic.bus import Bus

        settings = self.settings
        tag = str(self._port) if self._is_private else ""
        self._bus = self._bus or Bus(settings.domain, self._host, settings.idl, self._wait, tag)
        self._commands.load(settings.script, seconds)
        self._open("car", "pedestrian")
        is_stand_in = self._bus.offer(settings.topics.car.topic, 0).type_name.startswith(STAND_IN_TYPES)
        if fault := settings.mistaken_identity(is_stand_in):
            raise Unavailable(fault)
        self._is_connected = True

    def run(self, scenario: Scenario) -> None:
        self._now = max(self._now, wire.nanoseconds(self.request.not_before) - TICK_NS)
        self._run = self.observed_run(scenario)
        super().run(scenario)

    def warm_up(self, scenario: Scenario) -> Iterator[Frame]:
        alone = self._run.start.copy()
        alone[EGO, X] -= alone[EGO, VX]  # it drives up to its start
        alone[WALKER, X : VY + 1] = *OUT_OF_SIGHT, 0, 0, 0
        self._stage(alone)
        for tick in range(-TICK_RATE, 0):
            self._pass(0 if tick == -TICK_RATE else 1)
            yield Frame(tick, tick * TICK, self._seen()[: EGO + 1])

    def begin(self, scenario: Scenario) -> Frame:
        self._stage(self._run.start)
        return self._run.first(self._seen())

    def advance(self, acceleration: float) -> Frame:
        before, after = self._run.speed, self._run.speed_after(acceleration)
        changing = abs((after - before) / acceleration) if acceleration else 0.0  # s; less than a tick at a limit
        mean = after + (before - after) / 2 * changing / TICK
        self._set_speeds(mean, self._run.pedestrian_speed())
        self._pass(1)
        actors = self._seen()
        actors[EGO, VX] += after - mean  # a frame has the speed at the tick's end
        return self._run.next(actors, acceleration)

    def now(self) -> int:
        return self._now

    def publish_own(self, frame: Frame) -> None:
        rig, topics = self.campaign.sensors, self.settings.topics
        radar, camera = self._streams.get("radar"), self._streams.get("camera")
        if radar and frame.tick % rig.radar.period == 0:
            age = self._step - radar.due(self._step)
            if age < rig.radar.period * STEPS:  # an old report under a new stamp would mislead a tracker
                cloud = sensors.radar_cloud(radar.at(self._step), topics.radar, self._now, rig.radar.frame)
                self.sensor_outboxes[RADAR_POINTS].publish(cloud)
        if camera and frame.tick % rig.camera.period == 0:
            self.publish_image(sensors.pixels(camera.at(self._step), topics.camera), topics.camera.encoding)

    def clean_up(self) -> None:
        if self._is_connected:
            with suppress(RunError):  # the run keeps its own outcome, and the next one loads the scene anew
                self._send("STOP")

    def _stage(self, start: Actors) -> None:
        """Load the scene, and run it until the bodies are at `start`. The script fixes where the car sets off."""
        settings, lead = self.settings, LEAD_IN * TICK
        readers = {"radar": (RADAR_POINTS,), "camera": (IMAGE, CAMERA_INFO)}
        if new := [key for key, topics in readers.items() if key not in self._streams and self.is_read(*topics)]:
            self._load()
            self._open(*new)
        before = start.copy()
        before[:, [X, Y]] -= start[:, [VX, VY]] * lead
        self._place = self._placement(before[EGO, X], before[EGO, Y])
        walker, speed = self._place.into_world(before)[WALKER], start[EGO, VX]
        self._load()
        for setting in "SetInitSpeed", "SetSpeed", "SetInitSpeedLimit", "SetInitSpeedControl", "SetSpeedControl":
            self._send("COMD", f"{settings.car}.{setting}", speed * KMH_PER_MS)
        self._send("COMD", f"{settings.car}.SetCruiseControlPosition", 1)  # or the car drifts to a speed of its own
        self._send("COMD", f"{settings.pedestrian}.SetPosition", walker[X], walker[Y])
        self._send("COMD", f"{settings.pedestrian}.SetInitAngle", 0, 0, math.degrees(walker[YAW]))
        self._send("PAUSE")
        self._speeds = speed, math.inf
        self._set_speeds(speed, math.hypot(walker[VX], walker[VY]))  # the pedestrian's counts only after PAUSE
        self._pass(LEAD_IN)

    def _placement(self, car_x: float, car_y: float) -> Placement:
        """The one that puts this point of the scene where the script has the car's centre."""
        start, yaw = self.settings.start, math.radians(self.settings.start.heading)
        cos, sin = math.cos(yaw), math.sin(yaw)
        return Placement(start.x - cos * car_x + sin * car_y, start.y - sin * car_x - cos * car_y, yaw)

    def _load(self) -> None:
        self._send("LOAD", self.settings.script, seconds=self.settings.startup_timeout)
        self._rewind()

    def _rewind(self) -> None:
        self._step = 0
        for stream in self._streams.values():
            stream.begin()

    def _open(self, *keys: str) -> None:
        """Step a newly loaded scene until these topics are heard: a writer may not have found a new reader yet."""
        assert self._bus
        settings, deadline = self.settings, time.monotonic() + self.settings.timeout
        for key in keys:
            if key not in self._streams:
                source = getattr(settings.topics, key)
                self._streams[key] = self._bus.stream(key, source, settings.timeout, settings.timestamps_per_second)
        self._rewind()
        self._send("PAUSE")
        while True:
            self._pass(LEAD_IN)
            try:
                for stream in self._streams.values():
                    stream.at(self._step, seconds=FIRST_SAMPLE)
                break
            except RunError:
                if time.monotonic() > deadline:
                    raise
        self._send("STOP")

    def _set_speeds(self, car: float, pedestrian: float) -> None:
        if abs(car - self._speeds[EGO]) > SAME_SPEED:
            self._send("COMD", f"{self.settings.car}.SetSpeedControl", car * KMH_PER_MS)
            self._send("COMD", f"{self.settings.car}.SetSpeed", car * KMH_PER_MS)
        if abs(pedestrian - self._speeds[WALKER]) > SAME_SPEED:
            self._send("COMD", f"{self.settings.pedestrian}.SetSpeed", pedestrian)
        self._speeds = car, pedestrian

    def _pass(self, ticks: int) -> None:
        if ticks:
            self._send("COMD", "pass", ticks * STEPS)
        self._step += ticks * STEPS
        self._now += ticks * TICK_NS

    def _seen(self) -> Actors:
        """The observers report at times of their own, so each sample is carried forward to the tick."""
        actors = self._run.start.copy()
        for row, key, ahead in (EGO, "car", self.settings.axle), (WALKER, "pedestrian", 0.0):
            stream, source = self._streams[key], getattr(self.settings.topics, key)
            sample = stream.at(self._step)
            x, y, yaw, speed = (field(sample, it) for it in (source.x, source.y, source.heading, source.speed))
            ahead += speed * (self._step - stream.due(self._step)) * STEP
            cos, sin = math.cos(yaw), math.sin(yaw)
            actors[row, X : VY + 1] = x + ahead * cos, y + ahead * sin, yaw, speed * cos, speed * sin
        return self._place.into_scene(actors)

    def _send(self, *words: str | float, seconds: float | None = None) -> None:
        try:
            self._commands.send(*words, seconds=seconds)
        except NoAnswer:
            self._is_connected = False
            raise


def _free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]

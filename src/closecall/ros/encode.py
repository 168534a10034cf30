"""The scene's terms as our messages. The generated C code aborts on a NumPy scalar, so values become plain ones."""

from collections.abc import Mapping
from typing import Any

from builtin_interfaces.msg import Time
from closecall_msgs import msg
from std_msgs.msg import Header

from closecall.campaign.runs import Runs
from closecall.scene.actors import Actors
from closecall.scene.base import Detections, Frame, ObjectList, Scenario


def stamp(nanoseconds: int) -> Time:
    seconds, rest = divmod(nanoseconds, 1_000_000_000)
    return Time(sec=seconds, nanosec=rest)


def named_values(values: Mapping[str, float]) -> list[msg.NamedValue]:
    return [msg.NamedValue(name=name, value=float(value)) for name, value in values.items()]


def actors(rows: Actors) -> list[msg.Actor]:
    return [
        msg.Actor(id=int(id_), kind=int(kind), x=x, y=y, yaw=yaw, vx=vx, vy=vy, length=length, width=width, height=tall)
        for id_, kind, x, y, yaw, vx, vy, length, width, tall in rows.tolist()
    ]


def scenario(it: Scenario, attempt: int, not_before: int, campaign: str) -> msg.Scenario:
    return msg.Scenario(
        attempt=attempt,
        run=it.run,
        seed=it.seed,
        inputs=named_values(it.inputs),
        case_json=it.case,
        perfect_perception=it.perfect_perception,
        campaign=campaign,
        not_before=stamp(not_before),
    )


def ground_truth(frame: Frame, header: Header, attempt: int) -> msg.GroundTruth:
    return msg.GroundTruth(
        header=header,
        attempt=attempt,
        tick=frame.tick,
        time=float(frame.time),
        last=bool(frame.last),
        commanded_acceleration=float(frame.commanded_acceleration),
        actors=actors(frame.actors),
        samples=[msg.Sample(time=float(time), actors=actors(rows)) for time, rows in frame.samples],
    )


def object_list(report: ObjectList, header: Header, attempt: int, tick: int) -> msg.ObjectList:
    x, y, yaw = map(float, report.pose)
    return msg.ObjectList(
        header=header,
        attempt=attempt,
        tick=tick,
        age=report.age,
        sensor_x=x,
        sensor_y=y,
        sensor_yaw=yaw,
        objects=actors(report.objects),
    )


def detections(found: Detections, truth: Any, warming_up: bool, response_time: float) -> msg.Detections:
    return msg.Detections(
        header=truth.header,
        attempt=truth.attempt,
        tick=truth.tick,
        last=truth.last,
        time=truth.time,
        ego=truth.actors[0],
        objects=actors(found.objects),
        time_to_collision=float(found.time_to_collision),
        warming_up=warming_up,
        response_time=response_time,
    )


def outcomes(runs: Runs) -> list[msg.Outcome]:
    return [
        msg.Outcome(
            run=int(runs.run[row]),
            verdict=verdict,
            reason=runs.reason[row],
            inputs=named_values(runs.inputs_of(row)),
            values=named_values(runs.values_of(row)),
            simulated_seconds=float(runs.simulated_seconds[row]),
        )
        for row, verdict in enumerate(runs.verdicts)
    ]

"""What geometry alone says about an encounter, before any run. An estimate aims its draws by it."""

import numpy as np

from closecall.arrays import Floats
from closecall.pedestrian.motion import RUN_UP, SPEED, WAIT, WALKER
from closecall.scene.actors import EGO, LENGTH, WIDTH, YAW, X, Y

# The prior was tuned on config/risk.yaml, and only aims draws. Places are in units of the guide's first column.
LIKELIEST = -1.6, -1  # a car that brakes arrives late, so it meets those who were just yet to arrive
FALL_IF_LATER, FALL_IF_EARLIER = 4, 1.5  # log-odds per unit, for a pedestrian who is later or earlier than that
MOST_FALL = 6
MOST_FALL_IF_SLOWED = 2  # a car that may slow at any time can meet even a pedestrian who is very late
TOWN_SPEED = 13  # m/s, at which the log-odds peak at 0; the odds go with the speed's square, as stopping distance does
CREEP = 0.1  # m/s; the least closing speed, so that a pedestrian who outruns the car is level with it at last


def guide(plans: Floats, *, may_slow_early: bool) -> Floats:
    """For each run: where the pedestrian is when an unbraked car draws level, and the prior log-odds of failure.

    The first lies from -1 to 1 where they would touch. Above, the pedestrian has crossed, and braking only adds room.
    Below, the pedestrian has yet to arrive, and a car that brakes too little may meet them after all.
    """
    car, walker = plans[:, EGO], plans[:, WALKER]
    along, across = walker[:, SPEED] * np.cos(walker[:, YAW]), walker[:, SPEED] * np.sin(walker[:, YAW])
    late = walker[:, WAIT] + walker[:, RUN_UP] / np.maximum(walker[:, SPEED], 0.01)  # s, against a flying start
    closing = np.maximum(car[:, SPEED] - along, CREEP)
    level = (walker[:, X] - car[:, X] - along * late) / closing
    offset = walker[:, Y] - car[:, Y] + across * np.maximum(level - late, 0)
    touching = (car[:, WIDTH] + walker[:, WIDTH] + np.abs(across) * (car[:, LENGTH] + walker[:, LENGTH]) / closing) / 2
    course = np.where(np.abs(across) > 1e-6, np.sign(across) * offset, -np.abs(offset)) / touching

    later, earlier = np.maximum(LIKELIEST[0] - course, 0), np.maximum(course - LIKELIEST[1], 0)
    fall = np.minimum(later, MOST_FALL_IF_SLOWED) if may_slow_early else FALL_IF_LATER * later
    fall = np.minimum(fall + FALL_IF_EARLIER * earlier, MOST_FALL)
    return np.column_stack([course, 2 * np.log(np.maximum(car[:, SPEED], 1) / TOWN_SPEED) - fall])

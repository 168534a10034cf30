"""What geometry alone says about an encounter, before any run. An estimate aims its draws by it."""

import numpy as np

from closecall.arrays import Floats
from closecall.pedestrian.motion import RUN_UP, SPEED, WAIT, WALKER
from closecall.scene.actors import EGO, LENGTH, WIDTH, YAW, X, Y


def guide(plans: Floats, *, may_slow_early: bool) -> Floats:
    """For each run: where the pedestrian is when an unbraked car draws level, and the prior log-odds of failure.

    The first lies from -1 to 1 where they would touch. Above, the pedestrian has crossed, and braking only adds room.
    Below, the pedestrian has yet to arrive, and a car that brakes too little may meet them after all.
    """
    car, walker = plans[:, EGO], plans[:, WALKER]
    along, across = walker[:, SPEED] * np.cos(walker[:, YAW]), walker[:, SPEED] * np.sin(walker[:, YAW])
    late = walker[:, WAIT] + walker[:, RUN_UP] / np.maximum(walker[:, SPEED], 0.01)  # s, against a flying start
    closing = np.maximum(car[:, SPEED] - along, 0.1)
    level = (walker[:, X] - car[:, X] - along * late) / closing
    offset = walker[:, Y] - car[:, Y] + across * np.maximum(level - late, 0)
    touching = (car[:, WIDTH] + walker[:, WIDTH] + np.abs(across) * (car[:, LENGTH] + walker[:, LENGTH]) / closing) / 2
    course = np.where(np.abs(across) > 1e-6, np.sign(across) * offset, -np.abs(offset)) / touching

    yet_to_arrive = np.maximum(-course - 1.6, 0)
    unlikely = np.minimum(yet_to_arrive, 2) if may_slow_early else 4 * yet_to_arrive
    unlikely += 1.5 * np.maximum(course + 1, 0)
    return np.column_stack([course, 2 * np.log(np.maximum(car[:, SPEED], 1) / 13) - np.minimum(unlikely, 6)])

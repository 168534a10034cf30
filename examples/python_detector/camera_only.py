"""A detector as a plain class: it believes the camera, within a distance."""


class CameraOnly:
    def __init__(self, max_distance: float = 40.0) -> None:
        self.max_distance = max_distance

    def detect(self, seen) -> list[tuple[float, float]]:  # noqa: ANN001
        """Positions in metres from the car's centre: x forward, y left."""
        return [(it.x, it.y) for it in seen.camera if it.is_pedestrian and it.x <= self.max_distance]

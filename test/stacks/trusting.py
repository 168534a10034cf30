"""Python detectors that believe whichever sensors they are given, so that any change to one shows in the results."""


class Trusting:
    def __init__(self, reach=100):
        self.reach = reach

    def detect(self, seen):
        places = [(it.x, it.y) for it in [*(seen.radar or ()), *(seen.camera or ())]]
        if seen.lidar is not None and len(above := seen.lidar[seen.lidar[:, 2] > 0.2]):
            places.append(above[:, :2].mean(axis=0))
        return [place for place in places if place[0] < self.reach]


class ShortSighted(Trusting):
    def __init__(self):
        super().__init__(reach=5)

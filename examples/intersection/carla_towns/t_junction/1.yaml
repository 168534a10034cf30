# A left turn from the through road of a T, across a queue.
map: ../Town05.xodr
junction: 224
rules: t_junction
ego:
  route: 20:1 to 48:1
  spawn: 25
  speed_limit: 8
  length: 4.18
  width: 1.99
  model: vehicle.audi.tt
cars:
  car1:  # oncoming
    route: 19:-1 to 20:-1
    spawn: 8
    speed_limit: 4
    length: 3.87
    width: 1.91
  car2:  # behind car1
    route: 19:-1 to 20:-1
    spawn: 16
    speed_limit: 4
    length: 3.81
    width: 1.97
  car3:  # behind car2
    route: 19:-1 to 20:-1
    spawn: 40
    speed_limit: 4
    length: 5.03
    width: 2.15
constraints:
  - queue(car1, car2)
  - queue(car2, car3)

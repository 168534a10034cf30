# A left turn at a Y without signs.
map: ../Town07.xodr
junction: 358
rules: y_junction
ego:
  route: 41:1 to 40:1
  spawn: 20
  speed_limit: 8
  length: 4.18
  width: 1.99
  model: vehicle.audi.tt
cars:
  car1:  # turns left
    route: 40:-1 to 35:1
    spawn: 14
    speed_limit: 4
    length: 4.79
    width: 2.16
  car2:  # behind car1; turns right
    route: 40:-1 to 41:-1
    spawn: 20
    speed_limit: 4
    length: 2.2
    width: 1.5
constraints:
  - queue(car1, car2)

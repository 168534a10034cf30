# A left turn at an all-way stop.
map: ../Town05.xodr
junction: 245
rules: all_way_stop
ego:
  route: 9:1 to 45:-1
  spawn: 25
  speed_limit: 8
  length: 4.18
  width: 1.99
  model: vehicle.audi.tt
cars:
  car1:  # straight on, from the left
    route: 45:2 to 44:2
    spawn: 8
    speed_limit: 4
    length: 5.36
    width: 2.03

cars:
  car3:  # straight on, from the left
    route: 4:-1 to 2:1
    spawn: 25
    speed_limit: 8
    length: 4.48
    width: 2.07
constraints:
  - enter(car3) simultaneous with exit(car2)

cars:
  car3:  # straight on, from the left
    route: 45:1 to 44:1
    spawn: 25
    speed_limit: 8
    length: 4.48
    width: 2.07
constraints:
  - enter(car3) simultaneous with exit(car2)

cars:
  car4:  # slow, and far behind
    route: 3:-1 to 2:1
    spawn: 80
    speed_limit: 3
    length: 5.03
    width: 2.15
constraints:
  - queue(car3, car4)

cars:
  car2:  # oncoming
    route: 3:-1 to 1:1
    spawn: 10
    speed_limit: 4
    length: 4.9
    width: 2.13
constraints:
  - on(car2, 2:-2 to 4:2) simultaneous with off(car1, ego)

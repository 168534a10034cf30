cars:
  car2:  # oncoming
    route: 8:-1 to 9:-1
    spawn: 10
    speed_limit: 4
    length: 4.9
    width: 2.13
constraints:
  - on(car2, 44:-2 to 45:-2) simultaneous with off(car1, ego)

scene: pedestrian_crossing
simulator:
  name: builtin
  profile: ideal
  sample_period: null
sensors:
  radar:
    frame: radar
    x: 1.8
    y: 0.0
    z: 0.5
    yaw: 0.0
    rate: 20.0
    range: 80.0
    field_of_view: 90.0
    range_noise: 0.15
    range_noise_share: 0.0
    bearing_noise: 0.8
    dropout: 0.1
    latency: 0.05
  camera:
    frame: camera
    x: 0.5
    y: 0.0
    z: 1.3
    yaw: 0.0
    rate: 20.0
    range: 60.0
    field_of_view: 60.0
    range_noise: 0.1
    range_noise_share: 0.03
    bearing_noise: 0.15
    dropout: 0.05
    latency: 0.1
    image_width: 800
    image_height: 600
  lidar:
    frame: lidar
    x: 0.0
    y: 0.0
    z: 1.8
    yaw: 0.0
    rate: 20.0
    range: 100.0
    field_of_view: 360.0
    channels: 16
    lowest: -15.0
    highest: 15.0
    resolution: 0.2
    range_noise: 0.02
    layout: plain
  map_frame: map
  base_frame: base_link
  base_x: 0.0
label: ''
inputs:
  ped_x:
    min: 20.0
    max: 30.0
    distribution: null
  ped_y: -4.0
  ped_orient:
    min: 40.0
    max: 160.0
    distribution: null
  ped_speed:
    min: 1.0
    max: 5.0
    distribution: null
  car_speed:
    min: 1.0
    max: 25.0
    distribution: null
method:
  name: nsga2
  population_size: 10
  crossover_probability: 0.9
  crossover_eta: 20.0
  mutation_probability: 0.5
  mutation_share: 0.1
  mutation_sigma: {}
search_for: failures
budget:
  runs: 20
  seconds: null
engine:
  stop_after_errors: 20
  name: local
record:
  name: failures
  topics: []
  for_rviz: false
  max_megabytes: 2000.0
seed: 1
objectives: corrected
detector:
  name: reference
  confirm_after: 5
brakes:
  name: reference
  delay: 0.2
  jerk: 30.0
  max_deceleration: 8.0
  lead_time: 0.45
  reserve: 1.0
  side_buffer: 0.4
fail_on: null
warning_time: 1.7
false_alarm_clearance: 1.0
car:
  length: 3.6
  width: 2.0
  height: 1.5
pedestrian:
  length: 0.4
  width: 0.4
  height: 1.8
parked_cars: []

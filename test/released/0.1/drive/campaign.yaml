scene: intersection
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
inputs: {}
method:
  name: table
  file: null
  frame: ros
  repeats: 1
search_for: failures
false_alarm_limit: 0.5
budget:
  runs: null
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
cases: /tmp/campaigns/ladder
driver:
  name: autopilot
  temperament: normal
  rss: false
  stop_signs: true

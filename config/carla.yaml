# The crossing scene on road 12 of CARLA's Town01, with the reference detector and brakes. See docs/carla.md.
# To rehearse without CARLA: --set simulator.stand_in=true
scene: pedestrian_crossing
simulator: {name: carla, town: Town01}
inputs:
  ped_y: {min: -6, max: -2}  # the right pavement ends 6.3 m from the middle of the lane
  ped_speed: {min: 1, max: 3}
  car_speed: {min: 3, max: 20}
  # The weather matters only to a stack that reads CARLA's camera.
  precipitation: {min: 0, max: 100}
  fog_density: {min: 0, max: 60}
  sun_altitude_angle: {min: -10, max: 90}
  sun_azimuth_angle: {min: 0, max: 360}
# The sizes of CARLA's blueprints, so that `simulator: builtin` runs the same scene.
car: {length: 4.79, width: 2.16, height: 1.49}
pedestrian: {length: 0.38, width: 0.38, height: 1.86}
sensors:  # outside the car's body
  radar: {x: 2.45}
  camera: {x: 1.0, z: 1.5}
  lidar: {z: 2.4}
detector: {name: reference}
brakes: {name: reference}
method: {name: nsga2, population_size: 10}
budget: {runs: 100}
seed: 1

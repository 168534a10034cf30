# The crossing scene with the mock detector. Every key has a default, and these are the defaults.
scene: pedestrian_crossing
objectives: corrected        # or published
inputs:                      # metres, seconds, degrees; x forward, y left; a number fixes an input
  ped_x: {min: 20, max: 85}
  ped_y: {min: -15, max: -2}
  ped_orient: {min: 40, max: 160}
  ped_speed: {min: 1, max: 5}
  car_speed: {min: 1, max: 25}
simulator: {name: builtin, profile: ideal}
detector: {name: mock}
method: {name: nsga2, population_size: 10}
budget: {runs: 100}
engine: {name: ros}
seed: 1

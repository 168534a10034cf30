# The crossing scene with the mock detector. Every key has a default, and these are the defaults.
scene: pedestrian_crossing
objectives: corrected        # or published
inputs:                      # the scene's own ranges unless given here; a number fixes an input
  # ped_x: {min: 20, max: 85}          # m ahead of the car's start
  # ped_y: {min: -15, max: -2}         # m to its left
  # ped_orient: {min: 40, max: 160}    # degrees; 90 walks straight across
  # ped_speed: {min: 1, max: 5}        # m/s
  car_speed: {min: 1, max: 25}         # m/s
simulator: {name: builtin, profile: ideal}
detector: {name: mock}
method: {name: nsga2, population_size: 10}
budget: {runs: 100}
engine: {name: ros}
seed: 1

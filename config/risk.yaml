# How often does the reference emergency brake hit a pedestrian who crosses an urban road?
# The traffic is plausible, not measured: put your own in its place before you quote a figure.
scene: pedestrian_crossing
detector: {name: reference}
brakes: {name: reference}
inputs:
  ped_x: {min: 20, max: 85, distribution: {name: normal, mean: 45, sd: 12}}
  ped_y: {min: -15, max: -2, distribution: {name: normal, mean: -6, sd: 2}}
  ped_orient: {min: 40, max: 160, distribution: {name: normal, mean: 90, sd: 15}}
  ped_speed:
    min: 1
    max: 5
    distribution:
      name: mixture
      parts:
        - {weight: 0.85, name: lognormal, mean: 1.5, sd: 0.25}  # walking
        - {weight: 0.15, name: normal, mean: 3, sd: 0.6}  # running
  car_speed: {min: 1, max: 25, distribution: {name: normal, mean: 13, sd: 3}}
method: {name: estimate}
budget: {runs: 300}
engine: {name: ros}
seed: 1

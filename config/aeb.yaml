# The crossing scene with the reference detector (radar and camera) and the reference emergency brake.
scene: pedestrian_crossing
detector: {name: reference}
brakes: {name: reference}
method: {name: nsga2, population_size: 10}
budget: {runs: 100}
engine: {name: ros}
seed: 1

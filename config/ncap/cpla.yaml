# Euro NCAP's CPLA: an adult walks ahead of the car. The standard and extended grid of 2026.
scene: ncap_cpla
detector: {name: reference}
brakes: {name: reference}
method: {name: table}

# Euro NCAP's CPFA: an adult runs in from the left. The standard and extended grid of 2026.
scene: ncap_cpfa
detector: {name: reference}
brakes: {name: reference}
method: {name: table}

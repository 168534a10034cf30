# Euro NCAP's CPNCO: a child comes from behind parked cars. The standard and extended grid of 2026.
scene: ncap_cpnco
detector: {name: reference}
brakes: {name: reference}
method: {name: table}

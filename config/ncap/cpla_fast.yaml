# Euro NCAP's CPLA at 50 to 80 km/h. The standard and extended grid of 2026.
scene: ncap_cpla_fast
detector: {name: reference}
brakes: {name: reference}
method: {name: table}

# Euro NCAP's CPNA: an adult walks in from the right. The standard and extended grid of 2026.
scene: ncap_cpna
detector: {name: reference}
brakes: {name: reference}
method: {name: table}

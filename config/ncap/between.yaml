# A search between the points of a Euro NCAP grid. Any of the ncap_ scenes will do.
scene: ncap_cpnco
detector: {name: reference}
brakes: {name: reference}
method: {name: nsga2, population_size: 10}
budget: {runs: 200}

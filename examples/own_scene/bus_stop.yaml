scene: bus_stop.py:BusStop
bus_length: 12
detector: {name: reference}
brakes: {name: reference}
budget: {runs: 100}

# The autopilot, with RSS, on eight ever harder left turns at an all-way stop. See docs/intersections.md.
scene: intersection
cases: intersection_ladder    # closecall intersection ladder all_way_stop --steps 8 --out intersection_ladder
driver: {name: autopilot, temperament: normal, rss: true}

"""Roads from OpenDRIVE: lanes, junctions and the paths through them."""

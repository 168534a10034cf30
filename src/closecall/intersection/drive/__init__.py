"""Cases as a scene of the campaign loop: the world, the drivers of the ego, and the judge."""

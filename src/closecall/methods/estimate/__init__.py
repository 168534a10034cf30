"""How often a system fails: the designs `adaptive`, `monte_carlo` and `published`."""

"""How often a system fails: the default design (`adaptive`), `monte_carlo` and `published`."""

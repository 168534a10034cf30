% Four roads and no signs.
in_force(inside; right; left).

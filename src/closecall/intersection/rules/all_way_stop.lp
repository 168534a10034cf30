% Every approach has a stop sign. Priority goes by the order of entering, not of arriving.
in_force(inside; right; left).

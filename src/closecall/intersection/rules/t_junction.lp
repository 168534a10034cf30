% A minor road, with a stop sign, ends at a through road.
in_force(left; turner; minor; committed).

% Three roads, none of which goes straight on, and no signs.
in_force(inside; right).

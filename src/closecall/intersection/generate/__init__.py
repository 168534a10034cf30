"""Makes harder cases: clingo orders and times the events, and a linear program turns them into motions."""

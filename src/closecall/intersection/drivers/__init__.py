"""Drivers of the ego, as step functions: each turns what it sees, and its own state, into an acceleration."""

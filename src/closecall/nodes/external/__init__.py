"""Nodes that put a user's own stack into the loop."""

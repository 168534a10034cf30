"""Intersection tests, each provably harder than the last. See docs/intersections.md."""

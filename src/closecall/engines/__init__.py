"""Engines turn scenarios into outcomes."""

"""Sensor models, and the tracker that turns their reports into moving objects."""

"""The simulators that a scene can run on."""

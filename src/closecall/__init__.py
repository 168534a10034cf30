"""Test a driver-assistance stack in simulation."""

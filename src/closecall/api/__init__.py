"""The methods on any black box, from Python."""

"""The independent checker. It imports no solver and nothing from `generate`, and trusts no stored event."""

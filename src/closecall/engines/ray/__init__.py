"""The Ray engine: workers that each own a node graph or a local engine."""

"""What every scene is made of: actors, noise, and the parts that a run steps through."""

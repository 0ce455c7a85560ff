"""Learning a whole team in the batch engine, by proximal policy optimisation. docs/training.md has the method."""

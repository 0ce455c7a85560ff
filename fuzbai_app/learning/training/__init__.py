"""Learning a whole team in the batch engine, by PPO. docs/explanation/training.md has the method."""

"""The strongest built-in agent. docs/explanation/opponents-and-ratings.md says how it plays."""

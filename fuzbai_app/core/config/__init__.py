"""The parameters of the twin, and the files that hold parameters and tables."""

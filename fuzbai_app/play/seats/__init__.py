"""Everyone who can take a seat: built-in agents, their skills, and people."""

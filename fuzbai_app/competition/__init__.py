"""A competition: its teams, games, standings and bracket, its folder, and the running of it."""

"""Real time: the table in a process of its own, and what it and a window say to each other."""

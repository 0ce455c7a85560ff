"""Real time: the table in a process of its own, and the link by which a window watches it."""

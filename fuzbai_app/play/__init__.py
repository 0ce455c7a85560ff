"""Games and drills: who sits at the table, and the loops that run it."""

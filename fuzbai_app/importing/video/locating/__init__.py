"""Finding the table in one picture from its known layout: the rods first, then their figures, then the walls."""

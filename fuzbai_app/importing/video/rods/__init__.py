"""Reading the slides and angles of the rods."""

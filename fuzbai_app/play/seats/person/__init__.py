"""A person's seat: a few inputs become commands for four rods."""

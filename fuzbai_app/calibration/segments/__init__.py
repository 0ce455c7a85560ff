"""Step 1: finding the rolls, bounces, contacts and rod moves in a log."""

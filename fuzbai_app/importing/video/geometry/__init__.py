"""The camera, its lens and its movement: where the table is in each frame."""

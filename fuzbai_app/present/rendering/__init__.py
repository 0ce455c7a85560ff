"""The table in three dimensions, drawn with OpenGL 3.3 for the window and for clips."""

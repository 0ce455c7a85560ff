"""Reports and clips, for the window and the commands alike."""

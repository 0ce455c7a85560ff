"""A video's picture, and marking it for import."""

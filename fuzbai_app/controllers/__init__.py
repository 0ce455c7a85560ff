"""What each screen knows and does, with no Qt."""

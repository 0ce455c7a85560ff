"""What each name has played, and its rating."""

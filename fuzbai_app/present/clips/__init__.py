"""Videos of games."""

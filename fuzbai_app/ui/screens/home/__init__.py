"""The home screen, and the pages that lead from it into a game."""

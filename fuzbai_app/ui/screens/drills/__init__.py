"""The Drills screen."""

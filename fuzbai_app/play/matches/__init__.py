"""The loop that joins simulator, players and referee."""

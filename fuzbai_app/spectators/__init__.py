"""The spectators' page: a server in a process of its own, which can only watch."""

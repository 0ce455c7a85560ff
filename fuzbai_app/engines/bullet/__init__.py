"""The reference engine, in which games are played."""

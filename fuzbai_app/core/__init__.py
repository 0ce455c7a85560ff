"""The game itself, once. Python runs this code and Numba compiles it, so both engines play the same game."""

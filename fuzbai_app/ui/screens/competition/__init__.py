"""The Competition screen and the audience's window."""

"""What Review knows and does: the library's rows, the cursor, what lies at it, and the game in words."""

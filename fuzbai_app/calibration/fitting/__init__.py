"""Step 3: the parameters that fit the segments best, and their intervals."""

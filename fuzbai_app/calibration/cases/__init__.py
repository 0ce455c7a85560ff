"""Step 2: running the twin over each segment, to compare it with the recording."""

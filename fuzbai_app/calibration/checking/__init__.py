"""Testing parameters against data that they were not fitted to."""

"""Each rod's statistics, set against what is usual and pooled over games. docs/explanation/advice.md has the method."""

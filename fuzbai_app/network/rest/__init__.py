"""The real table's REST API: serving it, and calling it."""

"""The Review screen's cursor, and what lies at it."""

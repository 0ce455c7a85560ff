"""Watching, recording and driving a table over its REST API."""

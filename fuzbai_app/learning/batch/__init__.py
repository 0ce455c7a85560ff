"""Whole games in the batch engine."""

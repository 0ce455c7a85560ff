"""Gymnasium and PettingZoo environments, and a seat for what was learned in them."""

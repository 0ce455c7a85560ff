"""The parts of bootstrap.py. They run on Python 3.9, before any library is installed."""

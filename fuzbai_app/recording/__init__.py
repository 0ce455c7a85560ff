"""The match log, and CSV in and out. The only place with h5py."""

"""One way from a raw track to a log. Each kind of file has a package inside, which hands `track.py` what it read."""

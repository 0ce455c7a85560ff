"""From a CSV file, as people save one, to a raw track."""

"""The rules: frames in, events out. Nothing here touches the table."""

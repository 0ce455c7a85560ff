"""What more than one screen is built from."""

"""The Live table screen."""

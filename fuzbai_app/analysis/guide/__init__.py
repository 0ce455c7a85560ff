"""A game explained to its player: why it went as it did, the moments that show it, and what to practise."""

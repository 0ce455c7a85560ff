"""What happened in a game, as pure functions of its log. docs/reference/statistics.md defines each term."""

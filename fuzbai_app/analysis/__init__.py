"""What happened in a game, as pure functions of its log. docs/reviewing.md defines each term."""

"""Plain data about the table: geometry, teams, frames, commands, events and parameters."""

"""The twin's judgement of shots. docs/chances.md has the method."""

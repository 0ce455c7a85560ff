"""The twin's judgement of shots. docs/explanation/expected-goals.md has the method."""

"""The strongest built-in agent. docs/agents.md says how it plays."""

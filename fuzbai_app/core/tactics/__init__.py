"""How each built-in agent chooses among the skills."""

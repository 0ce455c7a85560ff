"""The real table's REST API: its dictionaries, a server and a client."""

"""The REST API's and the lab agents' dictionaries, to and from the table's own types."""

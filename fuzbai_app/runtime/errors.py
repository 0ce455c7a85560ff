"""The product's own error."""


class FuzbaiError(ValueError):
    """Something the user can put right. The message names the cause and is shown as it is."""

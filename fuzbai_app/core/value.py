"""The base of small objects that compiled code may make while it runs."""


class Value:
    """A subclass is a dataclass that is made with all of its fields, by position, and never changed.

    Unlike a named tuple in compiled code, it may have methods and refer to other objects.
    """

    __slots__ = ()

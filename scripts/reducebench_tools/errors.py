"""The one error that users are meant to see."""


class InputError(Exception):
    """Bad usage or unreadable input: printed as one line, with exit status 2."""

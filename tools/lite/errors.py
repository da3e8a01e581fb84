"""The one error that the build reports without a traceback."""


class LiteError(Exception):
    """Something that the user can mend, in a few lines."""

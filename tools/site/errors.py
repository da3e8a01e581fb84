"""The one error that the site's build reports without a traceback."""


class SiteError(Exception):
    """Something that the user can mend, in a line."""

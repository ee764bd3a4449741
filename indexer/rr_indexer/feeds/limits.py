"""The fixed limits on input, and the error for input that cannot be read."""

MEGABYTE = 1 << 20
MAX_ID_BYTES = 512
MAX_VALUE_DEPTH = 64
MAX_ARCHIVE_DEPTH = 4


class BadInputError(Exception):
    """A record or a file cannot be read. The message is the cause, as a rejection gives it."""

    def __init__(self, cause: str, place: str = "") -> None:
        super().__init__(cause)
        self.place = place

"""The fixed limits on input, and the error for input that cannot be read."""

import re

MEGABYTE = 1 << 20
MAX_ID_BYTES = 512
MAX_VALUE_DEPTH = 64
MAX_ARCHIVE_DEPTH = 5
MAX_XML_TAGS = 2_000_000
MAX_HTML_TAGS = 100_000
MAX_JSON_CONTAINERS = 2_000_000
MAX_CATEGORIES = 1_000
MAX_PDF_PAGES = 2_000
MAX_REJECTIONS_IN_A_ROW = 10_000

_TOO_MANY_ATTRIBUTES = re.compile(r"<[A-Za-z][^<>=]*+(?:=[^<>=]*+){5000}")


class BadInputError(Exception):
    """A record or a file cannot be read. The message is the cause, as a rejection gives it."""

    def __init__(self, cause: str, place: str = "") -> None:
        super().__init__(cause)
        self.place = place


def too_large(what: str, setting: str, megabytes: int) -> BadInputError:
    return BadInputError(f"the {what} is larger than {megabytes} MB, the limit that feeds.{setting} sets")


def check_count(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise BadInputError(f"there are more than {limit:,} {what}, which is the limit")


def check_tag_count(markup: str, limit: int) -> None:
    """A tree takes far more memory than its text, so its size is checked before it is built."""
    check_count(markup.count("<"), limit, "tags")
    if _TOO_MANY_ATTRIBUTES.search(markup):
        raise BadInputError("a tag has 5,000 attributes or more, which is the limit")

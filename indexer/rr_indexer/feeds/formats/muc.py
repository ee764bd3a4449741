"""The MUC-3 and MUC-4 messages: plain text, each under a line such as "DEV-MUC3-0001 (NOSC)"."""

import re
from collections.abc import Iterator

from rr_indexer.feeds.catalogue import MUC_HEADING
from rr_indexer.feeds.feed_input import FeedInput, ReaderOutput
from rr_indexer.feeds.limits import BadInputError
from rr_indexer.feeds.paragraphs import join, one_line
from rr_indexer.feeds.stories import Story

_DATELINE_DAY = re.compile(r"\b(\d\d? [A-Z]{3})[A-Z]* (?:19)?(\d\d)\b")
_PARAGRAPH_BREAK = re.compile(r"\n(?=[ \t\n])")


def read_muc(feed_input: FeedInput) -> Iterator[ReaderOutput]:
    before, *parts = re.split(MUC_HEADING, feed_input.read_text())
    if before.strip():
        raise BadInputError("the file does not begin with a message's number, such as DEV-MUC3-0001")
    for number, message in zip(parts[::2], parts[1::2], strict=True):
        text = join(map(one_line, _PARAGRAPH_BREAK.split(message)))
        day = _DATELINE_DAY.search(text[:200].partition("--")[0])
        yield Story(number, number, text, day and f"{day[1]} 19{day[2]}", place=number)

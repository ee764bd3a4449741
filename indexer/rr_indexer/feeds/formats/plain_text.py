"""A text file is one article."""

from collections.abc import Iterator

from rr_indexer.feeds.feed_input import FeedInput, ReaderOutput
from rr_indexer.feeds.paragraphs import split_paragraphs, split_title
from rr_indexer.feeds.stories import Story


def read_text(feed_input: FeedInput) -> Iterator[ReaderOutput]:
    yield Story(feed_input.name, *split_title(split_paragraphs(feed_input.read_article())))

"""A text file is one article."""

from collections.abc import Iterator

from rr_indexer.feeds.paragraphs import split_paragraphs, split_title
from rr_indexer.feeds.source import Found, Source
from rr_indexer.feeds.stories import Story


def read_text(source: Source) -> Iterator[Found]:
    yield Story(source.name, *split_title(split_paragraphs(source.read_article())))

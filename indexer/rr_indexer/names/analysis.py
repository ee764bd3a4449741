"""What the name finder gives for one document."""

from dataclasses import dataclass

from rr_indexer.text.tagged import TaggedText
from rr_mappings.documents import Document, Mention


@dataclass(frozen=True, slots=True)
class Analysis:
    """Mentions are in order and do not overlap."""

    document: Document
    text: TaggedText
    title: TaggedText
    mentions: tuple[Mention, ...]
    title_mentions: tuple[Mention, ...]

"""The stored form of a document's words, from which any unit can be cut without tagging again.

Format 1 is "1:" and the base64 of these, deflated: the numbers of tokens and of names (two little-endian
uint32); each name's offset (int32; in the title, -1 - offset); a byte a token for its tag; a byte a token
for its marks; and the lemmas in UTF-8, one a line. A plural noun's line is "lemma<TAB>plural".
"""

import base64
import struct
import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from rr_indexer.names.analysis import Analysis
from rr_indexer.text.tagged import TaggedText
from rr_mappings.documents import NAME_TYPES, Mention
from rr_mappings.errors import StoreError

# A tag is stored as its place here, so add only at the end. Tags that are not listed are stored as XX.
TAGS = (
    *("XX", "NN", "NNS", "NNP", "NNPS", "JJ", "JJR", "JJS", "VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD"),
    *("RB", "RBR", "RBS", "RP", "IN", "TO", "CC", "CD", "DT", "PDT", "POS", "PRP", "PRP$", "EX", "UH"),
    *("WDT", "WP", "WP$", "WRB", ".", ",", ":", "``", "''", "-LRB-", "-RRB-", "HYPH", "$", "SYM", "FW"),
)
TAG_CODES = {tag: code for code, tag in enumerate(TAGS)}

SENTENCE, PARAGRAPH, NAME_START, NAME, PERSON, VALUE = 1, 2, 4, 8, 16, 32
"""Marks: a token starts a sentence, a paragraph or a name, or is within a name, a person's, or a value."""

_FORMAT = "1:"
_HEADER = struct.Struct("<II")


@dataclass(frozen=True, slots=True)
class Tokens:
    """A document's title and text as one run of tokens."""

    words: list[str]
    tags: bytes
    marks: bytes
    names: tuple[int, ...]
    """The offset of the mention at each NAME_START."""


def pack_units(analysis: Analysis) -> str:
    title_marks, title_names = _marks(analysis.title, analysis.title_mentions)
    text_marks, text_names = _marks(analysis.text, analysis.mentions)
    names = [-1 - start for start in title_names] + text_names
    tags = bytes([TAG_CODES.get(tag, 0) for part in (analysis.title, analysis.text) for tag in part.tags])
    words = _words(analysis.title) + _words(analysis.text)
    lines = "\n".join(words)
    if lines.count("\n") >= len(words):  # a user's token rule may match a line break
        lines = "\n".join(word.replace("\n", " ") for word in words)
    packer = zlib.compressobj()
    # A block for each column gives each its own code table, which saves a tenth.
    columns = (
        _HEADER.pack(len(tags), len(names)) + struct.pack(f"<{len(names)}i", *names),
        tags,
        bytes(title_marks + text_marks),
        lines.encode(errors="replace"),
    )
    packed = b"".join(packer.compress(column) + packer.flush(zlib.Z_BLOCK) for column in columns)
    return _FORMAT + base64.b64encode(packed + packer.flush()).decode()


def unpack_units(units: str) -> Tokens:
    if not units:
        return Tokens([], b"", b"", ())
    if not units.startswith(_FORMAT):
        raise StoreError("A later release of rr-index wrote this store: upgrade to rebuild its lexicon.")
    data = zlib.decompress(base64.b64decode(units[len(_FORMAT) :]))
    size, names = _HEADER.unpack_from(data)
    tags = _HEADER.size + 4 * names
    marks, words = tags + size, tags + 2 * size
    return Tokens(
        words=data[words:].decode().split("\n") if size else [],
        tags=data[tags:marks],
        marks=data[marks:words],
        names=struct.unpack_from(f"<{names}i", data, _HEADER.size),
    )


def _words(text: TaggedText) -> list[str]:
    return [
        f"{lemma}\t{word.lower()}" if tag == "NNS" else "" if tag == "CD" else lemma
        for word, lemma, tag in zip(text.words, text.lemmas, text.tags, strict=True)
    ]


def _marks(text: TaggedText, mentions: Sequence[Mention]) -> tuple[bytearray, list[int]]:
    marks = bytearray(len(text.words))
    names: list[int] = []
    if not marks:
        return marks, names
    for token in text.sentences:
        marks[token] = SENTENCE
    for token in (0, *text.paragraphs):
        marks[token] = SENTENCE | PARAGRAPH
    for mention in mentions:
        first, end = bisect_right(text.ends, mention.start), bisect_left(text.starts, mention.end)
        mark = NAME | PERSON if mention.type == "PERSON" else NAME if mention.type in NAME_TYPES else VALUE
        if mark & NAME and first < end and not marks[first] & NAME:
            marks[first] |= NAME_START
            names.append(mention.start)
        for token in range(first, end):
            marks[token] |= mark
    return marks, names

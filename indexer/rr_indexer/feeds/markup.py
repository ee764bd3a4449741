"""The text of HTML and NITF, paragraph by paragraph."""

import re
from collections.abc import Iterator
from typing import Any, TypeAlias

from lxml import etree

from rr_indexer.feeds.decoding import without_surrogates
from rr_indexer.feeds.limits import MAX_HTML_TAGS, BadInputError, check_tag_count
from rr_indexer.feeds.paragraphs import one_line, split_paragraphs

Element: TypeAlias = Any

_BLOCKS = frozenset(
    """p div section article main header footer aside blockquote pre address center hr h1 h2 h3 h4 h5 h6
    ul ol li dl dt dd table caption tr figure body block bq credit hl1 hl2 paragraph para""".split()  # noqa: SIM905
)
_CELLS = frozenset({"td", "th"})
_NOT_TEXT = frozenset(
    """head title script style noscript template svg iframe object nav button select figcaption
    media nitf-table-metadata body.head body.end""".split()  # noqa: SIM905
)
_BREAK = "\u2028"
_FLUSH_LINE = re.compile(r"\n\S")
_INDENTED_SENTENCE = re.compile(r"""[.!?"”] {0,2}\n[ \t]+["“(A-Z]""")


def tag_of(element: Element) -> str:
    """The name without its namespace, in lower case. Empty for a comment."""
    return element.tag.rpartition("}")[2].lower() if isinstance(element.tag, str) else ""


def parse_html(html: str) -> Element | None:
    check_tag_count(html, MAX_HTML_TAGS)
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    root = etree.fromstring(without_surrogates(html).replace("\0", "").encode(), parser)
    # At this limit the parser drops the rest of the page without raising.
    if any("depth" in entry.message for entry in parser.error_log):
        raise BadInputError("the tags are nested too deeply")
    return root


def html_paragraphs(html: str) -> list[str]:
    if "<" not in html and "&" not in html:
        return split_paragraphs(html)
    return element_paragraphs(parse_html(html if "<body" in html.lower() else f"<body>{html}"))


def html_line(html: str) -> str:
    return " ".join(html_paragraphs(html))


def element_paragraphs(element: Element | None) -> list[str]:
    if element is None:
        return []
    blocks = [(text, preformatted) for text, preformatted in _blocks(element) if text.strip()]
    paragraphs: list[str] = []
    for text, preformatted in blocks:
        # Wires put a whole story, laid out with indents or blank lines, into a single element.
        laid_out = len(blocks) == 1 and "\n\n" in text.strip()
        if preformatted or laid_out or (_FLUSH_LINE.search(text) and _INDENTED_SENTENCE.search(text)):
            paragraphs += split_paragraphs(text.replace(_BREAK + "\n", "\n"))
        else:
            paragraphs += split_paragraphs("\n".join(map(one_line, text.split(_BREAK))))
    return paragraphs


def _blocks(root: Element) -> Iterator[tuple[str, bool]]:
    pieces: list[str] = []
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        tag = tag_of(element)
        if tag in _BLOCKS:
            yield "".join(pieces), tag == "pre" and event == "end"
            pieces = []
        if event == "end":
            pieces.append(_BREAK if tag == "br" else " " if tag in _CELLS else "")
            pieces.append(element.tail or "" if element is not root else "")
        elif tag in _NOT_TEXT and element is not root:
            walk.skip_subtree()
        else:
            pieces.append(element.text or "")
    yield "".join(pieces), False

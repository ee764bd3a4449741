"""An HTML page is one article. trafilatura finds it among the menus and teasers."""

import logging
import re
import warnings
from collections.abc import Iterator
from typing import Any

from rr_indexer.feeds.dates import AmbiguousDateError, read_date
from rr_indexer.feeds.feed_input import FeedInput, ReaderOutput
from rr_indexer.feeds.markup import Element, element_paragraphs, parse_html
from rr_indexer.feeds.paragraphs import join, one_line
from rr_indexer.feeds.stories import Story, filled

with warnings.catch_warnings():
    warnings.simplefilter("ignore")  # Its downloader, which is not used, warns that it lacks SOCKS support.
    import trafilatura

for _library in ("trafilatura", "htmldate"):
    logging.getLogger(_library).addHandler(logging.NullHandler())

_DATE_NAMES = (
    "article:published_time",
    "datepublished",
    "dcterms.issued",
    "dc.date.issued",
    "dc.date",
    "date",
)
_LINKED_DATE = re.compile(r'"datePublished"\s*:\s*"([^"]{8,40})"')
_AS_HTML = {
    "head": "h2",
    "item": "li",
    "list": "ul",
    "quote": "blockquote",
    "row": "tr",
    "cell": "td",
    "lb": "br",
}
# A teaser is a heading that links to another page, with a sentence or two.
_TEASERS = """(//h2 | //h3 | //h4 | //h5)[a[@href][not(contains(@href, '#'))]]/parent::*
    [count(p) < 2][string-length(normalize-space()) < 400][not(.//h1)][not(self::header or self::body)]"""
_FURNITURE = f"//nav | //aside | //footer | //figcaption | {_TEASERS}"
_LABEL_WORDS = 6


def read_html(feed_input: FeedInput) -> Iterator[ReaderOutput]:
    yield story_from_page(feed_input.read_article(), feed_input.name)


def story_from_page(html: str, given_id: str) -> Story:
    tree = parse_html(html)
    if tree is None:
        return Story()
    date = _stated_date(tree)
    page: Any = trafilatura.bare_extraction(
        html,
        with_metadata=True,
        include_comments=False,
        favor_precision=True,
        prune_xpath=_FURNITURE,
        # A search of the whole text would take any date that it mentions, such as the year of a copyright.
        date_extraction_params={"extensive_search": False, "original_date": True},
    )
    if page is None:
        title = one_line(tree.xpath("string(//h1)") or tree.xpath("string(//title)"))
        return Story(given_id, title, join(p for p in element_paragraphs(tree) if p != title), date)
    title = one_line(page.title or "")
    text = join(paragraph for paragraph in _paragraphs(page.body) if paragraph != title)
    extra = filled(author=page.author, description=page.description, language=tree.get("lang"))
    return Story(given_id, title, text, date or page.date, page.url, page.sitename, extra=extra)


def _stated_date(tree: Element) -> str | None:
    """The page's own statement of when it was published. Unlike trafilatura's, it has the time."""
    metas = {
        (meta.get("property") or meta.get("name") or meta.get("itemprop") or "").lower(): meta.get("content")
        for meta in reversed(tree.xpath("//meta[@content]"))
    }
    linked = _LINKED_DATE.findall(" ".join(tree.xpath("//script[@type='application/ld+json']/text()")))
    for value in (metas.get(_DATE_NAMES[0]), *linked[:1], *map(metas.get, _DATE_NAMES[1:])):
        try:
            if date := read_date(value):
                return date
        except AmbiguousDateError:
            continue
    return None


def _paragraphs(body: Element) -> list[str]:
    # Short lists above the first paragraph hold the date, the section and the sharing buttons.
    for element in list(body):
        if element.tag == "p":
            for above in list(element.itersiblings("list", preceding=True)):
                if all(len(" ".join(item.itertext()).split()) <= _LABEL_WORDS for item in above):
                    body.remove(above)
            break
    for element in body.iter(*_AS_HTML):
        element.tag = _AS_HTML[element.tag]
    return element_paragraphs(body)

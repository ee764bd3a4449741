"""The text of a Word file is one article."""

import zipfile
from collections.abc import Iterator

from lxml import etree

from rr_indexer.feeds.feed_input import FeedInput
from rr_indexer.feeds.formats.xml_paths import find_all, value
from rr_indexer.feeds.limits import MAX_XML_TAGS, BadInputError, check_tag_count
from rr_indexer.feeds.markup import Element, tag_of
from rr_indexer.feeds.paragraphs import join, one_line, split_title
from rr_indexer.feeds.stories import Story, filled

_CHARACTERS = {"tab": " ", "br": "\n", "cr": "\n", "nobreakhyphen": "-"}
_NOT_SHOWN = ("{*}del", "{*}moveFrom", "{*}Fallback")
_TITLE_STYLES = ("title", "heading1")
_PARAGRAPHS_ABOVE_TITLE = 5


def read_package(package: zipfile.ZipFile, feed_input: FeedInput) -> Story:
    names = package.namelist()
    main = next((name for name in names if name.startswith("word/document") and name.endswith(".xml")), None)
    if main is None:
        raise BadInputError("the file is a spreadsheet, slides or OpenDocument; save it as CSV or DOCX")
    body = _part(package, main, feed_input)
    etree.strip_elements(body, *_NOT_SHOWN)
    styled = [(_style(element), text) for element in body.iter("{*}p") for text in _texts(element)]
    paragraphs = [text for _, text in styled]
    titles = [n for n, (style, _) in enumerate(styled[:_PARAGRAPHS_ABOVE_TITLE]) if style in _TITLE_STYLES]
    title, text = (paragraphs.pop(titles[0]), join(paragraphs)) if titles else split_title(paragraphs)
    core = (
        _part(package, "docProps/core.xml", feed_input)
        if "docProps/core.xml" in names
        else etree.Element("core")
    )
    extra = filled(author=value(core, "creator"))
    return Story(feed_input.name, title or value(core, "title"), text, value(core, "created"), extra=extra)


def _part(package: zipfile.ZipFile, name: str, feed_input: FeedInput) -> Element:
    if package.getinfo(name).compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise BadInputError(f"{name} is not compressed as Word compresses it")
    with package.open(name) as stream:
        assert isinstance(stream, zipfile.ZipExtFile)
        data = feed_input.inner(stream, name, compressed=True).read_bytes()
    check_tag_count(data.decode("latin-1"), MAX_XML_TAGS)
    try:
        root = etree.fromstring(data, etree.XMLParser(resolve_entities=False, remove_comments=True))
    except etree.XMLSyntaxError as error:
        raise BadInputError(f"the XML is not well formed: {error.msg}", name) from None
    if root.getroottree().docinfo.doctype:
        raise BadInputError("the XML has a DOCTYPE, which Word never writes", name)
    return root


def _style(paragraph: Element) -> str:
    names = (name for style in find_all(paragraph, "pPr/pStyle") for name in style.values())
    return str(next(names, "")).lower()


def _texts(paragraph: Element) -> Iterator[str]:
    """A text box has paragraphs of its own, inside a run of this one. Two line breaks end a paragraph."""
    runs = (run for run in paragraph.iter("{*}r") if next(run.iterancestors("{*}p")) is paragraph)
    pieces = (
        part.text or "" if tag_of(part) == "t" else _CHARACTERS.get(tag_of(part), "")
        for run in runs
        for part in run
    )
    return filter(None, map(one_line, "".join(pieces).split("\n\n")))

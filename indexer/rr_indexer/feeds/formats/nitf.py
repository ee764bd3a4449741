"""IPTC News Industry Text Format."""

from collections.abc import Iterator

from rr_indexer.feeds.dates import read_revision
from rr_indexer.feeds.formats.xml_paths import content_paragraphs, find_all, value, values
from rr_indexer.feeds.items import Withdrawal
from rr_indexer.feeds.limits import BadInputError
from rr_indexer.feeds.markup import Element
from rr_indexer.feeds.paragraphs import join
from rr_indexer.feeds.stories import Story, filled, is_withdrawn

_DATES = (
    "head/docdata/date.issue@norm",
    "head/pubdata@date.publication",
    "head/docdata/date.release@norm",
    "//story.date@norm",
)


def read_nitf(nitf: Element, place: str) -> Iterator[Story | Withdrawal]:
    given_id, date = _id(nitf), value(nitf, *_DATES)
    revision = read_revision(value(nitf, "head/docdata/du-key@version"), date)
    status = value(nitf, "head/docdata@management-status")
    other = value(nitf, "head/docdata@management-doc-idref")
    if other and is_withdrawn(value(nitf, "head/docdata@management-idref-status") or status):
        yield Withdrawal(_registered(nitf, other), revision)
        if not given_id or given_id == _registered(nitf, other) or not _text(nitf):
            return
    if is_withdrawn(status):
        if not given_id:
            raise BadInputError("the story is withdrawn, but has no doc-id to say which it is")
        yield Withdrawal(given_id, revision)
        return
    extra = filled(
        author=" ".join(" ".join(line.itertext()).strip() for line in find_all(nitf, "//byline")[:1]),
        dateline=value(nitf, "//dateline/location", "//dateline"),
        subheading=value(nitf, "//hedline/hl2"),
        summary=value(nitf, "//body.head/abstract"),
        keywords=values(nitf, "//key-list/keyword@key"),
        subjects=values(nitf, "//tobject.subject@tobject.subject.type", "//identified-content/classifier"),
        status=status,
    )
    source = value(nitf, "//distributor", "head/pubdata@name", "//doc.copyright@holder")
    url = value(nitf, "head/pubdata@ex-ref")
    yield Story(given_id, nitf_title(nitf), _text(nitf), date, url, source, revision, extra, place)


def nitf_title(element: Element) -> str:
    return value(element, "//hedline/hl1", "//head/title")


def _text(nitf: Element) -> str:
    contents = find_all(nitf, "//body.content")
    # The New York Times repeats the lead paragraphs in blocks of their own, before the full text.
    full = [block for block in find_all(nitf, "//body.content/block") if block.get("class") == "full_text"]
    text = join(paragraph for content in full or contents for paragraph in content_paragraphs(content))
    return text or value(nitf, "//body.head/abstract")


def content_text(element: Element) -> str:
    """The text in one of NewsML's containers, which may hold NITF, HTML or plain text."""
    return _text(element) if find_all(element, "//body.content") else join(content_paragraphs(element))


def _id(nitf: Element) -> str:
    given, key = value(nitf, "//doc-id@id-string"), value(nitf, "//du-key@key")
    # Some agencies give each version its own doc-id, made of the key that the versions share.
    if key and given.startswith(key) and value(nitf, "//du-key@version"):
        given = key
    return given and _registered(nitf, given)


def _registered(nitf: Element, given: str) -> str:
    """A doc-id is unique only among those of the agency that registered it."""
    agency = value(nitf, "//doc-id@regsrc")
    return f"{agency}:{given}" if agency and ":" not in given else given

"""IPTC NewsML-G2."""

from collections.abc import Iterator

from rr_indexer.feeds.dates import read_revision
from rr_indexer.feeds.formats.nitf import content_text, nitf_title
from rr_indexer.feeds.formats.xml_paths import find_all, text_of, value, values
from rr_indexer.feeds.items import Withdrawal
from rr_indexer.feeds.limits import BadInputError
from rr_indexer.feeds.markup import Element
from rr_indexer.feeds.stories import Story, filled, is_withdrawn

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def read_g2_item(item: Element, place: str) -> Iterator[Story | Withdrawal]:
    given_id = item.get("guid", "").strip()
    revision = read_revision(item.get("version"), 1)  # The standard's default.
    status = value(item, "itemMeta/pubStatus@qcode", "itemMeta/pubStatus@uri")
    if is_withdrawn(status):
        if not given_id:
            raise BadInputError("the story is withdrawn, but has no guid to say which it is")
        yield Withdrawal(given_id, revision)
        return
    summary = value(item, "contentMeta/description")
    # The parts of a contentSet are renditions of the same content.
    renditions = find_all(item, "contentSet/inlineXML") + find_all(item, "contentSet/inlineData")
    texts = (content_text(rendition) for rendition in renditions if _is_text(rendition))
    text = next(filter(None, texts), summary)
    extra = filled(
        author=value(item, "contentMeta/by", "contentMeta/creator/name"),
        dateline=value(item, "contentMeta/dateline", "contentMeta/located/name"),
        slug=value(item, "contentMeta/slugline"),
        summary=summary != text and summary,
        language=value(item, "contentMeta/language@tag") or item.get(_XML_LANG),
        keywords=values(item, "contentMeta/keyword"),
        subjects=values(item, "contentMeta/subject/name"),
        first_created=value(item, "itemMeta/firstCreated", "contentMeta/contentCreated"),
        embargoed=value(item, "itemMeta/embargoed"),
    )
    date = value(item, "itemMeta/versionCreated", "itemMeta/firstCreated", "contentMeta/contentCreated")
    source = value(
        item,
        *("itemMeta/provider/name", "itemMeta/provider@literal", "rightsInfo/copyrightHolder/name"),
        *("contentMeta/creditline", "itemMeta/provider@qcode", "itemMeta/provider@uri"),
    )
    yield Story(given_id, _headline(item), text, date, None, source, revision, extra, place)


def is_picture(item: Element) -> bool:
    """Or a video, a recording or a graphic: an item whose only text is a caption."""
    kind = value(item, "itemMeta/itemClass@qcode", "itemMeta/itemClass@uri").lower()
    return kind.endswith(("picture", "video", "audio", "graphic"))


def _headline(item: Element) -> str:
    headlines = sorted(find_all(item, "contentMeta/headline"), key=_is_secondary)
    return (
        next(filter(None, map(text_of, headlines)), "") or nitf_title(item) or value(item, "itemMeta/title")
    )


def _is_secondary(headline: Element) -> bool:
    return not headline.get("role", "main").lower().endswith(("main", ":headline"))


def _is_text(rendition: Element) -> bool:
    return "base64" not in rendition.get("encoding", "").lower()

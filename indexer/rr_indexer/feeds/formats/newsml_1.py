"""IPTC NewsML 1."""

import re
from collections.abc import Iterator

from rr_indexer.feeds.dates import read_revision
from rr_indexer.feeds.formats.nitf import content_text, nitf_title
from rr_indexer.feeds.formats.xml_paths import find_all, value, values
from rr_indexer.feeds.items import Withdrawal
from rr_indexer.feeds.limits import BadInputError
from rr_indexer.feeds.markup import Element
from rr_indexer.feeds.paragraphs import join
from rr_indexer.feeds.stories import Story, filled, is_withdrawn

_IDENTIFIER = "Identification/NewsIdentifier"
_URN = re.compile(r"(urn:newsml:[^:]+:[^:]+:[^:]+)(?::(\d+)[A-Z]?)?", re.IGNORECASE)
_BESIDE_THE_STORY = re.compile(
    r"caption|thumbnail|preview|quicklook|abstract|summary|teaser|logo", re.IGNORECASE
)


def read_news_item(item: Element, place: str) -> Iterator[Story | Withdrawal]:
    given_id, version = _identity(item)
    created = value(item, "NewsManagement/FirstCreated")
    date = value(item, "NewsManagement/ThisRevisionCreated") or created
    revision = read_revision(version, date)
    status = value(item, "NewsManagement/Status@FormalName")
    if is_withdrawn(status):
        if not given_id:
            raise BadInputError("the story is withdrawn, but has no identifier to say which it is")
        yield Withdrawal(given_id, revision)
        return
    if value(item, f"{_IDENTIFIER}/RevisionId@Update") in ("U", "A") and not find_all(item, "NewsComponent"):
        raise BadInputError("the item is a partial update, and only whole revisions can be read")
    extra = filled(
        author=value(item, "//NewsLines/ByLine"),
        dateline=value(item, "//NewsLines/DateLine"),
        subheading=value(item, "//NewsLines/SubHeadLine"),
        slug=value(item, "//NewsLines/SlugLine"),
        language=value(item, "//DescriptiveMetadata/Language@FormalName"),
        keywords=values(item, "//KeywordLine", "//Property[@FormalName='Keyword']@Value"),
        first_created=created != date and created,
        status=status,
    )
    title = value(item, "//NewsLines/HeadLine") or nitf_title(item)
    source = value(item, "//Provider/Party@FormalName", f"{_IDENTIFIER}/ProviderId")
    date = date or value(item, f"{_IDENTIFIER}/DateId")
    yield Story(given_id, title, _text(item), date, None, source, revision, extra, place)


def _identity(item: Element) -> tuple[str, str]:
    """The URN without its revision, which all versions of a story share, and that revision."""
    parts = [value(item, f"{_IDENTIFIER}/{name}") for name in ("ProviderId", "DateId", "NewsItemId")]
    version = value(item, f"{_IDENTIFIER}/RevisionId")
    if all(parts):
        return ":".join(("urn:newsml", *parts)), version
    public = value(item, f"{_IDENTIFIER}/PublicIdentifier")
    urn = _URN.fullmatch(public)
    return (urn[1], version or urn[2] or "") if urn else (public, version)


def _text(item: Element) -> str:
    main: list[str] = []
    beside: list[str] = []
    alternatives: set[Element] = set()
    for content in find_all(item, "//ContentItem"):
        if value(content, "MediaType@FormalName").lower() not in ("", "text"):
            continue
        components = list(content.iterancestors("{*}NewsComponent"))
        # The parts of an EquivalentsList say the same in other formats or languages.
        lists = {component for component in components if component.get("EquivalentsList") == "yes"}
        text = join(content_text(data) for data in find_all(content, "DataContent"))
        if text and not lists & alternatives:
            alternatives |= lists
            role = value(components[0], "Role@FormalName") if components else ""
            (beside if _BESIDE_THE_STORY.search(role) else main).append(text)
    return join(dict.fromkeys(main or beside))

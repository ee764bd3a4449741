"""A Markdown file is one article. Its front matter is read as a record's fields."""

import re
from collections.abc import Iterator
from typing import Any

import yaml
from markdown_it import MarkdownIt

from rr_indexer.feeds.feed_input import FeedInput, ReaderOutput
from rr_indexer.feeds.limits import MAX_HTML_TAGS, MAX_VALUE_DEPTH, BadInputError, check_count
from rr_indexer.feeds.markup import html_paragraphs
from rr_indexer.feeds.paragraphs import join, split_title, without_controls
from rr_indexer.feeds.records import story_from_record, usual_fields

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.{0,65536}?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_RENDERER = MarkdownIt("commonmark").enable(["table", "strikethrough"])


def read_markdown(feed_input: FeedInput) -> Iterator[ReaderOutput]:
    text = without_controls(feed_input.read_article()).replace("\xa0", " ")
    check_count(sum(map(text.count, "[*_`")), MAX_HTML_TAGS // 2, "Markdown marks")
    front = _FRONT_MATTER.match(text)
    fields = _fields(front[1]) if front else None
    html = _RENDERER.render(text[front.end() :] if front and fields is not None else text)
    paragraphs = html_paragraphs(html)
    record = fields or {}
    if given := usual_fields(tuple(record))["title"]:
        body = join(paragraphs[1:] if paragraphs[:1] == [record[given[0]]] else paragraphs)
    elif html.startswith(("<h1>", "<h2>")) and paragraphs:
        record["title"], body = paragraphs[0], join(paragraphs[1:])
    else:
        record["title"], body = split_title(paragraphs)
    settings = feed_input.settings.model_copy(update={"id_field": None, "text_field": None})
    yield story_from_record({**record, "text": body}, settings, feed_input.name)


def _fields(front: str) -> dict[str, Any] | None:
    """None if the lines between the two rules are prose."""
    try:
        depth = 0
        for event in yaml.parse(front, yaml.BaseLoader):
            depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
            if isinstance(event, yaml.AliasEvent) or depth > MAX_VALUE_DEPTH:
                raise BadInputError("the front matter has YAML aliases or deep nesting, which are not read")
        fields = yaml.load(front, yaml.BaseLoader)  # This loader makes nothing but strings, lists and maps.
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = (
            f"the front matter is not valid YAML: {getattr(error, 'problem', 'a character is not allowed')}"
        )
        raise BadInputError(cause, f"line {mark.line + 2}" if mark else "") from None
    return fields if isinstance(fields, dict) else None

"""E-mail: one message, or an mbox of them. Attached documents are read as well."""

import email
import email.policy
import io
import re
from collections.abc import Iterator
from email.message import Message
from pathlib import PurePosixPath

from rr_indexer.feeds.catalogue import FORMATS
from rr_indexer.feeds.decoding import decode, encoding_of
from rr_indexer.feeds.feed_input import FeedInput, ReaderOutput
from rr_indexer.feeds.items import Rejection
from rr_indexer.feeds.limits import MEGABYTE, BadInputError, too_large
from rr_indexer.feeds.markup import html_paragraphs
from rr_indexer.feeds.paragraphs import join, one_line, split_paragraphs
from rr_indexer.feeds.stories import Story, filled

_POSTMARK = re.compile(rb"From \S+ .{0,40}\d\d:\d\d")
_ESCAPED_FROM = re.compile(rb">+From ")
_ATTACHED = frozenset(suffix for format in FORMATS.values() for suffix in format.suffixes.split())
_LONGEST_HEADER = 2000


class _Policy(email.policy.Compat32):
    def header_source_parse(self, sourcelines: list[str]) -> tuple[str, str]:
        name, value = super().header_source_parse(sourcelines)
        return name, value[:_LONGEST_HEADER].strip()  # Parsing parameters takes quadratic time.


def read_mail(feed_input: FeedInput) -> Iterator[ReaderOutput]:
    for entry in _messages(feed_input):
        if isinstance(entry, Rejection):
            yield entry
            continue
        place, data = entry
        try:
            yield from _read_message(email.message_from_bytes(data, policy=_Policy()), feed_input, place)
        except BadInputError as error:
            yield feed_input.reject(place, error)
        except RecursionError:
            yield feed_input.reject(place, "the parts of the message are nested too deeply")


def _messages(feed_input: FeedInput) -> Iterator[tuple[str, bytes] | Rejection]:
    limit = feed_input.settings.max_file_mb
    place, message, is_mbox = "", bytearray(), False
    for number, line in _lines(feed_input):
        starts = line is None or (_POSTMARK.match(line) and (is_mbox or not message.strip()))
        if starts:
            if len(message) > limit * MEGABYTE:
                yield feed_input.reject(place, too_large("message", "max_file_mb", limit))
            elif message.strip() or is_mbox or line is None:
                yield place, bytes(message.lstrip())
            place, message, is_mbox = f"line {number}", bytearray(), True
        elif line and len(message) <= limit * MEGABYTE:
            message += line[1:] if is_mbox and _ESCAPED_FROM.match(line) else line


def _lines(feed_input: FeedInput) -> Iterator[tuple[int, bytes | None]]:
    """Lines as bytes, since each part of a message names its own encoding. None marks the end."""
    is_wide = "16" in feed_input.encoding or "32" in feed_input.encoding
    for number, line in feed_input.lines(None if is_wide else "utf-8"):
        if line is None:
            raise BadInputError(str(feed_input.record_too_large("line")), f"line {number}")
        yield number, line.encode(errors="surrogateescape")
    yield 0, None


def _read_message(message: Message, feed_input: FeedInput, place: str) -> Iterator[ReaderOutput]:
    if not message.keys():
        raise BadInputError("the message has no headers")
    given_id = _header(message, "message-id").strip("<>")
    title, text = _header(message, "subject"), join(_paragraphs(message, feed_input))
    attachments = [part for part in message.walk() if _suffix(part) in _ATTACHED and not part.is_multipart()]
    if title or text or not attachments:
        extra = filled(author=_header(message, "from"))
        date = re.sub(r" ?\([^()]*\)$", "", _header(message, "date"))
        yield Story(given_id, title, text, date, extra=extra, place=place)
    for number, part in enumerate(attachments, 1):
        filename = _decoded(part.get_filename() or "")
        name = given_id and f"{given_id}!/{number}/{filename}"
        member = feed_input.place(", ".join(filter(None, (place, filename))))
        settings = feed_input.settings.model_copy(update={"format": None})
        yield feed_input.inner(
            io.BytesIO(_payload(part)), filename, name=name, member=member, settings=settings
        )


def _paragraphs(part: Message, feed_input: FeedInput) -> list[str]:
    if part.is_multipart():
        parts = [_paragraphs(inner, feed_input) for inner in part.get_payload() if isinstance(inner, Message)]
        if part.get_content_subtype() == "alternative":
            # Plain text is often only a pointer to the HTML, and the HTML shows the paragraphs better.
            return next(filter(None, reversed(parts)), [])
        return [paragraph for paragraphs in parts for paragraph in paragraphs]
    if part.get_content_maintype() == "multipart":
        raise BadInputError("the message is cut short or damaged: its parts have no boundary")
    if part.get_filename() or part.get_content_type() not in ("text/plain", "text/html"):
        return []
    data = _payload(part)
    declared = part.get_content_charset("")
    text = decode(
        data, feed_input.settings.encoding or encoding_of(data, None if "unknown" in declared else declared)
    )
    if part.get_content_subtype() == "html":
        return html_paragraphs(text)
    if str(part.get_param("format")).lower() == "flowed":  # RFC 3676
        text = text.replace(" \n", "" if str(part.get_param("delsp")).lower() == "yes" else " ")
    return split_paragraphs(text)


def _payload(part: Message) -> bytes:
    data = part.get_payload(decode=True)
    return data if isinstance(data, bytes) else b""


def _suffix(part: Message) -> str:
    return PurePosixPath(_decoded(part.get_filename() or "")).suffix.lower()


def _header(message: Message, name: str) -> str:
    return _decoded(next((value for key, value in message.raw_items() if key.lower() == name), ""))


def _decoded(header: str) -> str:
    data = header.encode(errors="surrogateescape")
    text = one_line(data.decode(encoding_of(data), "replace"))
    # Read as a subject, which has no structure: the parsers for addresses and ids fail on real mail.
    return one_line(email.policy.default.header_factory("subject", text)) if "=?" in text else text

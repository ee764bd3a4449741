"""Shows how files would be read, and stores nothing."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from rich.text import Text

from rr_indexer.feeds.files import InputFile, list_files
from rr_indexer.feeds.items import Item, Rejection, Withdrawal
from rr_mappings.settings.feeds import FeedSettings
from rr_plugins.cli.output import out, plain_table, printable, warn, write_json
from rr_plugins.views.documents import preview_json

_COUNTS = ("documents", "withdrawn", "rejected", "undated", "title_only", "repeated_ids")
_REMARKS = {
    "withdrawn": "withdrawn",
    "rejected": "rejected",
    "undated": "with no date",
    "title_only": "with only a title",
    "repeated_ids": "with the id of an earlier document",
}
_LISTED_REJECTIONS = 20


@dataclass(slots=True)
class _FileReport:
    file: str
    formats: list[str] = field(default_factory=list)
    counts: dict[str, int] = field(default_factory=lambda: dict.fromkeys(_COUNTS, 0))
    first: dict[str, Any] | None = None
    rejections: list[Rejection] = field(default_factory=list)

    def add_format(self, name: str) -> None:
        if name not in self.formats:
            self.formats.append(name)

    def add(self, item: Item, seen: set[int]) -> None:
        if isinstance(item, Rejection):
            self.counts["rejected"] += 1
            if len(self.rejections) < _LISTED_REJECTIONS:
                self.rejections.append(item)
        elif isinstance(item, Withdrawal):
            self.counts["withdrawn"] += 1
        else:
            self.counts["documents"] += 1
            self.counts["undated"] += item.date is None
            self.counts["title_only"] += not item.text.strip()
            self.counts["repeated_ids"] += hash(item.id) in seen
            seen.add(hash(item.id))
            self.first = self.first or preview_json(item)


def show_dry_run(paths: Sequence[Path], settings: FeedSettings, as_json: bool) -> int:
    """Show each file's format, counts and first document. Returns the number of rejections."""
    seen: set[int] = set()
    totals = dict.fromkeys(_COUNTS, 0)
    files = []
    for file in list_files(paths):
        report = _report(file, settings, seen)
        totals = {name: totals[name] + report.counts[name] for name in _COUNTS}
        if as_json:
            fields = asdict(report)
            files.append({**fields.pop("counts"), **fields})
        else:
            _print(report)
    if as_json:
        write_json({**totals, "files": files})
    else:
        out.print(f"In all: {_sentence(totals)}. Nothing was stored.", soft_wrap=True)
    return totals["rejected"]


def _report(file: InputFile | Rejection, settings: FeedSettings, seen: set[int]) -> _FileReport:
    from rr_indexer.feeds.reading import read_file

    if isinstance(file, Rejection):
        report = _FileReport(file.file)
        report.add(file, seen)
        return report
    report = _FileReport(file.label)
    for item in read_file(file, settings, on_format=report.add_format):
        report.add(item, seen)
    return report


def _sentence(counts: dict[str, int]) -> str:
    documents = f"{counts['documents']:,} document{'s' * (counts['documents'] != 1)}"
    remarks = (f"{counts[name]:,} {remark}" for name, remark in _REMARKS.items() if counts[name])
    return ", ".join((documents, *remarks))


def _print(report: _FileReport) -> None:
    formats = f" ({', '.join(report.formats)})" if report.formats else ""
    heading = Text.assemble((printable(report.file), "bold"), f"{formats}: {_sentence(report.counts)}")
    out.print(heading, soft_wrap=True)
    if report.first:
        table = plain_table("", "")
        table.columns[1].overflow = "fold"
        for name, value in report.first.items():
            if value:
                shown = ", ".join(value) if isinstance(value, list) else str(value)
                table.add_row(Text(f"  {name}", style="dim"), Text(printable(shown.replace("\n\n", " ¶ "))))
        out.print(table)
    for rejection in report.rejections:
        warn(f"  {rejection}")
    if unlisted := report.counts["rejected"] - len(report.rejections):
        warn(f"  and {unlisted:,} more")
    out.print()

"""Shows how files would be read, and stores nothing."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from rr_mappings.settings.feeds import FeedSettings
from rr_plugins.cli.output import out, warn, write_json


def show_dry_run(paths: Sequence[Path], settings: FeedSettings, as_json: bool) -> int:
    """Read everything and report on it. Returns the number of rejections."""
    from rr_indexer.feeds.items import Rejection
    from rr_indexer.feeds.reading import read_paths

    counts = Counter(documents=0, rejected=0)
    for item in read_paths(paths, settings):
        if isinstance(item, Rejection):
            warn(str(item))
        counts["rejected" if isinstance(item, Rejection) else "documents"] += 1
    if as_json:
        write_json(counts)
    else:
        out.print(f"{counts['documents']} documents, {counts['rejected']} rejected")
    return counts["rejected"]

"""Loads the tagger that `names.model` names, or says what to install or set."""

import re
from functools import lru_cache
from importlib.util import find_spec
from os.path import expanduser
from pathlib import Path

from rr_indexer.feeds.warning import warn_once
from rr_indexer.names.outside.marks import OutsideTagger
from rr_mappings.errors import RrError, UsageError
from rr_mappings.settings.names import NameSettings

_PIPELINE_NAME = re.compile(r"[a-z]{2,3}_\w+")
"""spaCy's packages start with their language."""
_LONGEST_CAUSE = 200


def _is_spacy(name: str) -> bool:
    folder = Path(name)
    if not folder.exists():
        if folder.is_absolute() or name.startswith("."):
            raise UsageError(f"The model's folder {name} does not exist: correct --model or names.model.")
        return bool(_PIPELINE_NAME.fullmatch(name))
    if not any((folder / file).is_file() for file in ("config.cfg", "config.json")):
        raise UsageError(
            f"{name} is not a model's folder: set names.model to one that holds a Hugging Face model's "
            "config.json, or a spaCy pipeline's config.cfg."
        )
    return (folder / "config.cfg").is_file()


def _require(name: str, extra: str, *modules: str) -> None:
    if missing := [module for module in modules if not find_spec(module)]:
        raise UsageError(
            f"The model {name} needs {missing[0]}: install rr-index with its extra, as '.[{extra}]'."
        )


@lru_cache(maxsize=1)
def _loaded(name: str, labels: tuple[tuple[str, str], ...]) -> OutsideTagger:
    is_spacy = _is_spacy(name)
    try:
        if is_spacy:
            _require(name, "spacy", "spacy")
            from rr_indexer.names.outside.spacy_pipeline import SpacyTagger

            return SpacyTagger(name, dict(labels))
        _require(name, "transformers", "transformers", "torch")
        from rr_indexer.names.outside.hugging_face import HuggingFaceTagger

        return HuggingFaceTagger(name, dict(labels))
    except RrError:
        raise
    except Exception as error:  # These libraries raise errors of every kind for a missing or damaged model.
        cause = str(error).strip().partition("\n")[0][:_LONGEST_CAUSE].rstrip(".")
        if Path(name).exists():
            advice = "Set names.model to the folder of a whole model, and install any package that it needs"
        elif is_spacy:
            advice = f"Install it, as with 'python -m spacy download {name}', or give its folder"
        else:
            advice = "Set names.model to a name tagger on the Hugging Face hub, or to its folder"
        raise UsageError(f"The model {name} cannot be loaded ({cause}). {advice}.") from None


def outside_tagger(settings: NameSettings) -> OutsideTagger | None:
    if not settings.model or settings.use == "rules":
        return None
    return _loaded(expanduser(settings.model), tuple(settings.labels.items()))  # noqa: PTH111 (a hub's name is no path)


def check_model(settings: NameSettings) -> None:
    """Call it before anything is written. Only this warns, so that workers do not each say the same."""
    if (tagger := outside_tagger(settings)) and tagger.labels.warning:
        warn_once(tagger.labels.warning)

"""Makes up wire copy from templates: sports tables, match reports, company notices and datelines."""

import calendar
import re
from collections.abc import Callable
from pathlib import Path
from random import Random

import yaml

from rr_indexer.names.lists import DATA
from training.pieces import Piece, piece
from training.substitution import Pools, acronym, person, surname

_TEMPLATES: dict[str, list[str]] = yaml.safe_load(
    Path(__file__).with_name("wire_templates.yaml").read_bytes()
)
_NATIONALITIES = yaml.safe_load((DATA / "grammars" / "words.yaml").read_bytes())["lists"]["place-adjective"]
_CHOICE = re.compile(r"<([^<>*]+)(\*?)>")
_SLOT = re.compile(r"\{([A-Za-z ]+)(\d?)\}")
_NAME_OR_SLOT = re.compile(r"(\[[^]]+\]|\{[^}]+\})")
_ANGLES = str.maketrans("‹›", "<>")
_KINDS = {
    "PERSON": ("person", "surname", "initialled", "short name", "patronymic"),
    "ORGANIZATION": ("club", "home", "nickname", "firm", "acronym", "body", "brand"),
    "LOCATION": ("city", "country", "home ground"),
    "MISC": ("national", "competition", "ticker"),
}
_KIND_OF_SLOT = {slot: kind for kind, slots in _KINDS.items() for slot in slots}


class WireCopy:
    def __init__(self, pools: Pools, random: Random) -> None:
        self._random = random
        self._kept: dict[str, str] = {}

        def pick(*names: str) -> str:
            return random.choice(pools[random.choice(names)])

        def club() -> str:
            form = random.choice(_TEMPLATES["club form"]) if random.random() < 0.25 else "{x}"
            return form.format(
                x=pick("place", "large city", "short place", "short place", "short organisation")
            )

        def firm() -> str:
            if random.random() < 0.3:
                return surname(pools, random) + random.choice(("", f" {surname(pools, random)}"))
            return pick("short organisation", "ORGANIZATION")

        self._makers: dict[str, Callable[[], str]] = {
            "person": lambda: person(pools, random),
            "surname": lambda: surname(pools, random),
            "initialled": lambda: (
                f"{pick('given-name')[0]}.{random.choice(('', ' '))}{surname(pools, random)}"
            ),
            "club": club,
            "home": lambda: pick("American place"),
            "home ground": lambda: pick("American place"),
            "nickname": lambda: random.choice(_TEMPLATES["nickname form"]),
            "firm": firm,
            "body": self.body,
            "brand": lambda: pick("short organisation", "short organisation", "surname", "found surname"),
            "given": lambda: pick("given-name"),
            "letter": lambda: pick("given-name")[0],
            "short name": lambda: pick("short surname"),
            "patronymic": lambda: _SLOT.sub(self._fill, random.choice(_TEMPLATES["patronymic form"])),
            "acronym": lambda: acronym(random),
            "ticker": lambda: acronym(random),
            "city": lambda: pick("place", "large city", "large city"),
            "country": lambda: pick("country"),
            "national": lambda: random.choice(_NATIONALITIES).title(),
            "competition": lambda: random.choice(
                [*_TEMPLATES["competition"], *[f"{pick('large city')} Open"] * 3]
            ),
            "day": lambda: random.choice(calendar.day_name),
            "month": lambda: calendar.month_name[random.randint(1, 12)],
            "iso": lambda: f"{random.randint(1985, 2025)}-0{random.randint(1, 9)}-{random.randint(10, 28)}",
            "date": lambda: str(random.randint(1, 28)),
            "n": lambda: str(random.randint(0, 9)),
            "nn": lambda: str(random.randint(10, 99)),
            "nnn": lambda: str(random.randint(100, 999)),
        }

    def body(self) -> str:
        return _SLOT.sub(self._fill, self._expand("<body form>"))

    def make(self, part: str) -> list[Piece]:
        self._kept = {}
        pieces = []
        for text in _NAME_OR_SLOT.split(self._expand(f"<{part}>")):
            if text.startswith("["):
                name, kind = text[1:-1].split("|")
                pieces.append(piece(_SLOT.sub(self._fill, name), kind))
            elif slot := _SLOT.fullmatch(text):
                pieces.append(piece(self._fill(slot), _KIND_OF_SLOT.get(slot[1].lower())))
            else:
                pieces.append(piece(text.translate(_ANGLES)))
        return pieces

    def _expand(self, template: str) -> str:
        def choose(choice: re.Match[str]) -> str:
            line = self._random.choice(_TEMPLATES[choice[1]])
            return "\n".join(
                self._expand(line) for _ in range(self._random.randint(2, 9) if choice[2] else 1)
            )

        return _CHOICE.sub(choose, template)

    def _fill(self, slot: re.Match[str]) -> str:
        kind, number = slot[1].lower(), slot[2]
        if number:
            maker = "person" if kind == "surname" else kind
            text = self._kept.setdefault(maker + number, self._makers[maker]())
            text = text.split()[-1] if kind == "surname" else text
        else:
            text = self._makers[kind]()
        return text.upper() if slot[1].isupper() else text

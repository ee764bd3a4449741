"""The URL of each view."""

from dataclasses import dataclass
from urllib.parse import quote, urlencode, urlsplit

from rr_mappings.associations import Term


@dataclass(frozen=True, slots=True)
class Links:
    root: str
    """Where the explorer is mounted."""
    misc: bool = False
    """Whether lists have the type MISC in them. Every link keeps the choice."""
    switch: str = ""
    """The page now shown, with the other choice."""

    def to(self, path: str = "", **parameters: object) -> str:
        parameters = {**parameters, "misc": parameters.get("misc", int(self.misc))}
        query = urlencode({name: value for name, value in parameters.items() if value}, doseq=True)
        return f"{self.root}/{path}{'?' if query else ''}{query}"

    def entity(self, id: str, **parameters: object) -> str:
        return self.to(f"entity/{quote(id, safe='')}", **parameters)

    def correct(self, id: str, **parameters: object) -> str:
        return self.to(f"entity/{quote(id, safe='')}/correct", **parameters)

    def document(self, id: str) -> str:
        return self.to("document", id=id)  # never in the path, where a browser would act on ".."

    def term(self, term: Term, associate: Term | None = None) -> str:
        return self.to("term", term=key_of(term), kind=term.kind, pair=associate and key_of(associate))


def key_of(term: Term) -> str:
    return term.entity or term.text


def web_address(url: str | None) -> str | None:
    """A document's URL, if it is safe to link to."""
    try:
        return url if url and urlsplit(url).scheme in ("http", "https") else None
    except ValueError:
        return None

"""What a reader yields."""

from dataclasses import dataclass

from rr_mappings.documents import Document


@dataclass(frozen=True, slots=True)
class Withdrawal:
    """The publisher has taken a story back."""

    id: str
    revision: float | None = None


@dataclass(frozen=True, slots=True)
class Rejection:
    """Input that could not be read."""

    file: str
    place: str
    """Such as "line 12" or "2019/a.xml, item 3"; empty if it is the whole file."""
    cause: str

    def __str__(self) -> str:
        return f"{self.file}, {self.place}: {self.cause}" if self.place else f"{self.file}: {self.cause}"


Item = Document | Withdrawal | Rejection

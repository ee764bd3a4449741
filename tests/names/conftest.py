import pytest

from rr_indexer.names.finder import NameFinder
from rr_mappings.documents import Document
from rr_mappings.settings.names import NameSettings


class Reader:
    def __init__(self, **settings):
        self.finder = NameFinder(NameSettings(**settings))

    def analyse(self, text, **fields):
        return self.finder.analyse([Document("story", text, **fields)])[0]

    def found(self, text, **fields):
        """The mentions by their text; of those written alike, the last."""
        return {text[m.start : m.end]: m for m in self.analyse(text, **fields).mentions}

    def types(self, text, **fields):
        return {written: mention.type for written, mention in self.found(text, **fields).items()}


@pytest.fixture(scope="session")
def both():
    return Reader()


@pytest.fixture(scope="session")
def rules():
    return Reader(use="rules")


@pytest.fixture(params=["both", "rules"])
def either(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def with_own(tmp_path):
    def make(grammar, **settings):
        path = tmp_path / "own.yaml"
        path.write_bytes(grammar if isinstance(grammar, bytes) else grammar.encode())
        return Reader(files=[path], **settings)

    return make

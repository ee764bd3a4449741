"""One sentence for each way in which a user's YAML file can fail to be read."""

from collections.abc import Iterator
from contextlib import contextmanager

import yaml

from rr_mappings.errors import RrError, UsageError


@contextmanager
def reading_yaml(file: object, failure: type[RrError] = UsageError) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise failure(f"Cannot read {file}: {error.strerror}.") from None
    except yaml.MarkedYAMLError as error:
        # The parser's full message quotes the line, which may hold a password.
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise failure(f"{file}, line {line}, is not valid YAML: {error.problem}.") from None
    except yaml.YAMLError:
        raise failure(f"{file} is not text in UTF-8 or UTF-16.") from None
    except RecursionError:
        raise failure(f"{file} is nested too deeply.") from None

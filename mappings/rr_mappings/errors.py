"""Failures that a user can act on. Each message is one sentence, shown without a traceback."""


class RrError(Exception):
    """Something failed, and the message says what to do about it."""


class UsageError(RrError):
    """The call, or a setting, was wrong."""


class StoreError(RrError):
    """The store could not be reached, read or written."""


class StoreAccessError(StoreError):
    """The engine refused the credentials, or they lack a privilege."""


class MissingStoreError(StoreError):
    """Nothing has been ingested at this location."""


class LeaseLostError(StoreError):
    """Another writer took over, so this one may write no more."""

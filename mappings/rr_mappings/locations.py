"""Tells a cluster from a folder."""


def is_url(location: str) -> bool:
    return "://" in location

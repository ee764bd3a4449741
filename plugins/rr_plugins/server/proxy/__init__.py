"""`rr-index serve`: the search proxy at the engine's own paths, and our own pages under /_rr/."""

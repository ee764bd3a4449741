"""A reader for each format. Each takes a Source and yields what it finds."""

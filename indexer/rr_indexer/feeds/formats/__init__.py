"""A reader for each format. Each takes a FeedInput and yields what it finds."""

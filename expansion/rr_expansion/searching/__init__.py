"""A whole search for people to read."""

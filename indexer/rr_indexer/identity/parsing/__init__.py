"""One name: its parts, and how it may be written again."""

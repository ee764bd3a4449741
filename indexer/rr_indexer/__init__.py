"""Reads articles, finds and resolves their names, and learns which words go together."""

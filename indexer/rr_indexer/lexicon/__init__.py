"""Learns which nouns, compounds and entities go together."""

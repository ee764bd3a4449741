"""Mends a document's spots, where its own text shows what the tagger got wrong."""

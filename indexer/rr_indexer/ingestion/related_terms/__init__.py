"""Keeps a store's lexicon level with its documents."""

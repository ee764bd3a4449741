"""Entities, from the chains of all documents."""

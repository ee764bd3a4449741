"""The chains of one document."""

"""Gives the stored documents their entities, in rounds over the writings that have changed."""

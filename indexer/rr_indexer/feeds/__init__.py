"""Turns files into documents. `reading` is the way in."""

"""Measures search against judgements."""

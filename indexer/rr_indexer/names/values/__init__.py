"""Dates, times, sums of money and percentages, and what each amounts to."""

"""What `rr-index serve` runs."""

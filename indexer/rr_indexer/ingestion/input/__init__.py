"""What there is to read, and what of it the store does not have yet."""

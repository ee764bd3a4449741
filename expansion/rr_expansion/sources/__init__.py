"""What is added to a query."""

"""What is added to a query: a module for each kind of addition, listed in `catalogue`."""

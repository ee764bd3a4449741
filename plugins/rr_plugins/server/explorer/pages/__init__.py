"""One module for each page: it reads the store, and names the template that shows the result."""

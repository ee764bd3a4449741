"""An expansion as a query tree, and as the body of a request."""

"""Pages for looking at a store and correcting it. They are rendered on the server, and run no script."""

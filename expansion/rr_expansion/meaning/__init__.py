"""Which names and terms a query has, and which entities they mean."""

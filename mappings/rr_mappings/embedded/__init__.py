"""The store in a folder: rows in SQLite, and a text index that can be rebuilt from them."""

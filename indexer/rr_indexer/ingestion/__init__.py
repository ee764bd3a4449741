"""The job: read, tag, resolve, write, learn. A refit is the same job without the first two."""

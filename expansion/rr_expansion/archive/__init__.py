"""What the store has learned, fetched by key or held in memory."""

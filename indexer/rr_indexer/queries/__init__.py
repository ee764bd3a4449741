"""Questions that a store answers about its entities and itself."""

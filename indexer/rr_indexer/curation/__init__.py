"""The user's word: corrections, and the doubts that are put to the user."""

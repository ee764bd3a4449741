"""Works out which names mean the same thing."""

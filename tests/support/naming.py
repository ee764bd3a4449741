def case_name(value):
    """For `ids=`. Workers must agree on each test's name, and a set's order differs between processes."""
    return str(sorted(value) if isinstance(value, set) else value)

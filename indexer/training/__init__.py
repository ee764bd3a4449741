"""Commands that rebuild the shipped models and lists."""

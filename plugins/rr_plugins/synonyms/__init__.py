"""Synonym files, for engines that are used without the proxy."""

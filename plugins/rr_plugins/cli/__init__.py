"""The command line: a module for each command. Heavy libraries are imported inside the commands."""

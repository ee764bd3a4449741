"""The ways in: command line, search proxy, synonym files, dashboards and explorer."""

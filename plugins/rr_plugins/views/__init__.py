"""The JSON form of each record, for every way in. Searches and expansions have their own `to_json`.

The command line imports these modules at start, so they import the indexer for types only.
"""

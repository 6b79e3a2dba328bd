"""The stages joined, from sentences to parses. Nothing here knows a format or a flag."""

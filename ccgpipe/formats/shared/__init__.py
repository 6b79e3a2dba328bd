"""The helpers that several formats use."""

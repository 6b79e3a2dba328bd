"""Tools that build the embedded models."""

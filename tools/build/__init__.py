"""Tools that build the embedded models and check the package."""

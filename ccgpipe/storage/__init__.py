"""A model on disk: its arrays and its manifest."""

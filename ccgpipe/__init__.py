"""A Combinatory Categorial Grammar parser for English."""

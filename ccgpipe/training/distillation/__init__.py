"""Teaching a fast model with the accurate model's analyses of raw text."""

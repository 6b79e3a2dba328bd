"""Training a whole model from derivations, or one stage of it."""

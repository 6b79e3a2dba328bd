"""What words mean: types, the templates and their terms, and the defaults from co-indexation."""

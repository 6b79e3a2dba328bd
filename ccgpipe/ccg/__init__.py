"""Categories, combinators, co-indexation, derivations and dependencies, in plain Python."""

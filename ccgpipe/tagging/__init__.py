"""The one tagger. A task is a declaration of predicates; see tasks.py."""

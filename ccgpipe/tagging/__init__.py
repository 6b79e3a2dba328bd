"""The taggers, with a folder for each family of model. A task is a declaration of predicates; see tasks.py."""

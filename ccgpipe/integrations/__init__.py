"""Adapters for lambeq, NLTK and spaCy. Each imports its library, so none is imported here."""

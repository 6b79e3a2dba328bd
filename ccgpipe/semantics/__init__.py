"""Meaning from derivations: logical forms, triples and entailment."""

"""Entailment: the prover, its knowledge, and its verdicts."""

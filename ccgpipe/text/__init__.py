"""Sentences, tokens with offsets, and lemmas."""

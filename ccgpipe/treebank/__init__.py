"""Treebanks: Penn-style trees to CCG derivations, CCGbank, and the open corpora."""

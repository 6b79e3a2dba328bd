"""Triples of subject, relation and object, read off a document's DRS. docs/triples.md describes them."""

from ccgpipe.semantics.triples.reader import Phrase, Triple, TripleReader, find_triples

__all__ = ["Phrase", "Triple", "TripleReader", "find_triples"]

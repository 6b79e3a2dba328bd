"""The spaCy component `ccgpipe`, which fills a Doc with tags, Universal Dependencies and derivations."""

from ccgpipe.integrations.spacy.component import Component, make_component

__all__ = ["Component", "make_component"]

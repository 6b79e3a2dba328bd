"""Universal Dependencies from a derivation: its words, their tags, the basic tree and the enhanced graph."""

"""From a derivation to an unresolved DRS: the tree is rebracketed, and then folded."""

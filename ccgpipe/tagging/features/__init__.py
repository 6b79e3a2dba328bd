"""The taggers' view of a sentence: contextual predicates, their numbering, and the lexicon."""

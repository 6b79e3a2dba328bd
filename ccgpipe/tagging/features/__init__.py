"""What the taggers see of a sentence: contextual predicates, their numbering, and the lexicon."""

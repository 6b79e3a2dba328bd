"""The parser's probabilities for one sentence's dependencies. Without them, it is sure of everything."""

from ccgpipe.result.parse import Parse, dependency_fields


class Doubts:
    """`heading` has the probability of the weakest dependency that each word heads, and `filling` that it fills."""

    def __init__(self, parse: Parse) -> None:
        self.heading, self.filling = [1.0] * len(parse.words), [1.0] * len(parse.words)
        self.arcs: list[tuple[float, int, int]] = []  # a probability, a head and its argument
        if parse.probability is not None:
            fields = dependency_fields(parse)
            self.arcs = sorted([(share, head, word) for head, _, _, word, _, share in fields if share is not None])
            for probability, head, argument in reversed(self.arcs):
                self.heading[head] = self.filling[argument] = probability

    def within(self, first: int, last: int) -> float:
        """The probability of the weakest dependency between two words of this stretch."""
        for probability, head, argument in self.arcs:
            if first <= head <= last and first <= argument <= last:
                return probability
        return 1.0

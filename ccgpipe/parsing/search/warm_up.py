"""A parse of one word with no model, which compiles the search's kernels. See kernels/ahead.py."""

from ccgpipe.ccg.category import atom
from ccgpipe.ccg.grammar import default_grammar
from ccgpipe.parsing.search.passes import TwoPassSearch
from ccgpipe.parsing.search.scoring import UNSCORED
from ccgpipe.parsing.settings import Search
from ccgpipe.scores.batch import batch_from_probabilities


def main() -> None:
    passes, search = TwoPassSearch(default_grammar(), []), Search()
    batch = passes.start(batch_from_probabilities([["it"]], [["PRP"]], [[{atom("NP"): 1.0}]]), search, True)
    passes.best_derivations(batch, UNSCORED, search)


if __name__ == "__main__":
    main()

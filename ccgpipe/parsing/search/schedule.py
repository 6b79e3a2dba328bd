"""Taking one sentence through the levels of a search, until its chart has a spanning analysis."""

from collections.abc import Iterator, Sequence

from ccgpipe.ccg.constraints import Constraint
from ccgpipe.parsing.search.chart import SPANNED, TOO_BIG
from ccgpipe.parsing.search.levels import OVERFULL, chart_levels, steered_levels
from ccgpipe.parsing.search.passes import TwoPassSearch
from ccgpipe.parsing.search.steering import compatible, constrained
from ccgpipe.parsing.search.tokens import SentenceArrays
from ccgpipe.parsing.settings import Level, Search

_FAR_WORSE = 4.0  # in negative log-probability


class ChartSchedule:
    """The levels at which one search fills charts. Sentences with constraints (`is_steered`) have wider ones."""

    def __init__(self, passes: TwoPassSearch, search: Search, is_steered: bool = False) -> None:
        self._passes, self.narrowest = passes, max(search.levels())
        self._levels = steered_levels(search) if is_steered else chart_levels(search)

    def attempt(self, sentence: SentenceArrays, level: Level) -> int:
        """The outcome at one level. Brackets overrule the normal forms unless supertags nearly as likely meet both."""
        passes = self._passes
        outcome = passes.fill(sentence, level, exempts=True)
        if not sentence.labels or outcome != SPANNED:
            return outcome
        highest = passes.least_cost() + _FAR_WORSE
        if passes.fill(sentence, level) == SPANNED and passes.least_cost() <= highest:
            return SPANNED
        return passes.fill(sentence, level, exempts=True)

    def attempts(self, sentence: SentenceArrays) -> Iterator[tuple[Level, int]]:
        """Each level that is tried, with its outcome, while its chart is the last one."""
        outcome = None
        for level, after in self._levels:
            if outcome in after:
                outcome = self.attempt(sentence, level)
                yield level, outcome
                if outcome == TOO_BIG and level == self.narrowest:
                    outcome = OVERFULL

    def spanning_level(self, sentence: SentenceArrays) -> Level | None:
        for level, outcome in self.attempts(sentence):
            if outcome == SPANNED:
                return level
        return None

    def steered(self, sentence: SentenceArrays, constraints: Sequence[Constraint]) -> SentenceArrays:
        """The sentence under its constraints, less any that stand in the way of a spanning analysis."""

        def can_meet(some: Sequence[Constraint]) -> bool:
            return self.spanning_level(constrained(sentence, some, self._passes.tables)) is not None

        if constraints and not can_meet(constraints):
            kept = compatible(constraints, can_meet)
            constraints = kept if kept or can_meet(kept) else constraints
        return constrained(sentence, constraints, self._passes.tables)

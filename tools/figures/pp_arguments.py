"""How many of another corpus's prepositional arguments a model finds, and how far MASC's habits explain the rest."""

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import ccgpipe
from ccgpipe.ccg.derivation import attachments
from ccgpipe.result import Parse
from ccgpipe.text.lemmas import lemmatise
from ccgpipe.training.data import examples_of, read_derivations, read_examples
from tools.figures.reporting import print_table

ARGUMENT, ADJUNCT = "PP/NP", r"((S\NP)\(S\NP))/NP"
_FEWEST_SIGHTINGS = 3

Pair = tuple[str, str]  # a verb's or adjective's lemma, and a preposition
Habits = Mapping[Pair, Counter[str]]  # how often each pair's preposition is an argument, and an adjunct


class Argument(NamedTuple):
    """A preposition that a corpus gives as PP/NP, with the word that takes it, and a model's parse."""

    parse: Parse
    place: int
    governor: int
    pair: Pair

    def __str__(self) -> str:
        marked = [
            f"*{word}*" if at in (self.governor, self.place) else word for at, word in enumerate(self.parse.words)
        ]
        return " ".join(marked[max(self.governor - 4, 0) : self.place + 6])


def pair_at(words: Sequence[str], pos: Sequence[str], governor: int, place: int) -> Pair:
    return lemmatise(words[governor].lower(), pos[governor]), words[place].lower()


def habits_of(treebank: Sequence[Parse]) -> Habits:
    habits = defaultdict[Pair, Counter[str]](Counter)
    for parse in treebank:
        for place, head in enumerate(attachments(parse.tree)[0]):
            if (category := parse.categories[place].text) in (ARGUMENT, ADJUNCT):
                habits[pair_at(parse.words, parse.pos, head, place)][category] += 1
    return habits


def arguments_in(parse: Parse, categories: Sequence[str]) -> Iterator[Argument]:
    """A sentence's arguments by these categories. The governor is the nearest word before that takes a PP."""
    governor = 0
    for place, category in enumerate(categories):
        if category == ARGUMENT:
            yield Argument(parse, place, governor, pair_at(parse.words, parse.pos, governor, place))
        elif "/PP" in category:
            governor = place


def outcome(argument: Argument, habits: Habits) -> str:
    category = argument.parse.categories[argument.place].text
    if category == ARGUMENT:
        return "found"
    if category != ADJUNCT or attachments(argument.parse.tree)[0][argument.place] != argument.governor:
        return "another head or category"
    seen = habits.get(argument.pair, Counter())
    if seen.total() < _FEWEST_SIGHTINGS:
        return "adjunct of the same word; rare in MASC"
    return f"adjunct of the same word; mostly {'an argument' if seen[ARGUMENT] > seen[ADJUNCT] else 'not one'} in MASC"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("treebank", type=Path, help="the folder that `ccgpipe corpora build` wrote")
    parser.add_argument("news", type=Path, help="supertagged text from elsewhere, as word|POS|category")
    parser.add_argument("--model", default="default")
    parser.add_argument("--sample", type=int, default=0, help="print this many of the missed arguments, to be read")
    options = parser.parse_args()
    pipeline = ccgpipe.load(options.model)
    habits = habits_of(read_derivations([options.treebank / "masc.train.auto"]))
    corpora = {
        "MASC dev": examples_of(read_derivations([options.treebank / "masc.dev.auto"]), "super"),
        "news": read_examples([options.news], "super"),
    }
    for name, examples in corpora.items():
        parses = pipeline.pipe([example.words for example in examples])
        arguments = [
            argument
            for parse, example in zip(parses, examples, strict=True)
            for argument in arguments_in(parse, example.tags)
        ]
        outcomes = [outcome(argument, habits) for argument in arguments]
        rows = [(kind, count, 100 * count / len(outcomes)) for kind, count in Counter(outcomes).most_common()]
        print_table((name, "arguments", "%"), rows)
        known = [
            argument for argument in arguments if habits.get(argument.pair, Counter()).total() >= _FEWEST_SIGHTINGS
        ]
        marked = sum(habits[argument.pair][ARGUMENT] / habits[argument.pair].total() for argument in known)
        found = sum(outcome(argument, habits) == "found" for argument in known)
        row = len(known), 100 * marked / len(known), 100 * found / len(known)
        print_table(("arguments whose pair MASC has", "MASC's rate for those pairs, %", "found, %"), [row])
    missed = [(kind, argument) for kind, argument in zip(outcomes, arguments, strict=True) if kind != "found"]
    for kind, argument in random.Random(0).sample(missed, options.sample):
        print(f"{kind}\t{argument}")


if __name__ == "__main__":
    main()

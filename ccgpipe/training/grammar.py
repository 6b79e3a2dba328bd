"""The grammar that a model is trained with: ours or the user's files, and what the treebank adds to them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from ccgpipe.ccg.category import Category
from ccgpipe.ccg.combinators import without_nb
from ccgpipe.ccg.grammar import COINDEXATION, FILES, TYPE_CHANGING, Grammar, default_grammar
from ccgpipe.ccg.markup import format_entry, listed_form
from ccgpipe.ccg.rules import LISTED_RULES, Step
from ccgpipe.ccg.signature import Signature
from ccgpipe.errors import InputError
from ccgpipe.result import Parse
from ccgpipe.support.files import PathName, check_path, packaged
from ccgpipe.support.progress import log

_FEWEST_USES, _ENOUGH_USES, _SENTENCES_PER_USE = 2, 10, 4000
_OFFERED = 10


def chosen_grammar(folder: PathName | None) -> Grammar:
    """The user's rule files, and ours for any that the folder lacks."""
    if folder is None:
        return default_grammar()
    check_path(folder, "a folder of rule files")
    if not any((Path(folder) / name).exists() for name in FILES):
        raise InputError(f"expected a folder with one or more of {', '.join(FILES)}", folder)
    return Grammar.load(Path(folder), fallback=packaged("grammar"))


def learn_grammar(grammar: Grammar, gold: Sequence[Parse]) -> Grammar:
    """Add the treebank's common type-changing rules, and the co-indexation in its leaves."""
    grammar = _extended(grammar, TYPE_CHANGING, _rules(grammar, gold))
    edited = _edited_categories(grammar)
    usage = {category: words for category, words in _usage(gold).items() if category not in edited}
    by_category = _category_entries(grammar, usage)
    by_word = _word_entries(_extended(grammar, COINDEXATION, by_category), usage)
    if by_category or by_word:
        log.info("grammar: learnt %d entries of co-indexation from the leaves", len(by_category + by_word))
    return _extended(grammar, COINDEXATION, by_category + by_word)


def _extended(grammar: Grammar, name: str, lines: list[str]) -> Grammar:
    if not lines:
        return grammar
    text = "\n".join([grammar.texts[name], "# Learnt from the training data", *lines, ""])
    return Grammar(grammar.texts | {name: text})


def _rules(grammar: Grammar, gold: Sequence[Parse]) -> list[str]:
    """The type-changing rules to learn. Rare ones are only offered, as are all if the user has their own list."""
    steps = Counter(step for parse in gold for step in parse.steps if step.rule in LISTED_RULES)
    missing: Counter[str] = Counter()
    for step, count in steps.items():
        if not grammar.like(step.category, *step.children) and step.children != (step.category,):
            missing[_format_rule(step)] += count
    is_edited = set(grammar.listed_steps) != set(default_grammar().listed_steps)
    enough = min(max(len(gold) // _SENTENCES_PER_USE, _FEWEST_USES), _ENOUGH_USES)
    learnt = [rule for rule, count in missing.most_common() if count >= enough and not is_edited]
    for rule in learnt:
        log.info("grammar: learnt %s (uses: %d)", rule, missing.pop(rule))
    for rule, count in missing.most_common(_OFFERED):
        log.info("grammar: no rule %s (uses: %d); to allow it, add it to %s in --grammar", rule, count, TYPE_CHANGING)
    return learnt


def _format_rule(step: Step) -> str:
    return " ".join([*(without_nb(child).text for child in step.children), "=>", without_nb(step.category).text])


def _usage(gold: Sequence[Parse]) -> dict[Category, dict[str, Signature]]:
    """The commonest co-indexation of each word with each of its categories."""
    counts = Counter(
        (listed_form(word), leaf.coindexation)
        for parse in gold
        for word, leaf in zip(parse.words, (step for step in parse.steps if not step.children), strict=True)
        if leaf.coindexation
    )
    usage: dict[Category, dict[str, Signature]] = defaultdict(dict)
    for (word, signature), _ in counts.most_common():
        usage[signature.category].setdefault(word, signature)
    return usage


def _edited_categories(grammar: Grammar) -> set[Category]:
    """The categories whose co-indexation the user has changed. That wins over the treebank's."""
    edited = grammar.markup.signatures.items() - default_grammar().markup.signatures.items()
    return {category for (category, _), _ in edited}


def _category_entries(grammar: Grammar, usage: dict[Category, dict[str, Signature]]) -> list[str]:
    """The categories' entries that the treebank overrules. Each word has one vote, unless it is a known exception."""
    entries = []
    for category, words in usage.items():
        listed = grammar.markup.signatures
        votes = Counter(signature for word, signature in words.items() if listed.get((category, word)) != signature)
        if max(votes.values(), default=0) > votes[grammar.coindexation(category)]:
            entries.append(format_entry(votes.most_common(1)[0][0]))
    return entries


def _word_entries(grammar: Grammar, usage: dict[Category, dict[str, Signature]]) -> list[str]:
    exceptions: dict[Signature, list[str]] = defaultdict(list)
    for category, words in usage.items():
        for word, signature in words.items():
            if signature != grammar.coindexation(category, word):
                exceptions[signature].append(word)
    return [format_entry(signature, sorted(words)) for signature, words in exceptions.items()]

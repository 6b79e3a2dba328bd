"""The question classifier's predicates: the words, and what the parse says the question is about."""

import itertools
from collections import defaultdict

from ccgpipe.result import Parse

PARSE_PREFIX = "parse "
_LIGHT_NOUNS = frozenset(["name", "kind", "type", "sort", "part", "brand", "breed", "species", "one", "group", "form"])
_ASKING = frozenset(["name", "define", "describe", "list", "give", "tell"])
_DEEPEST = 4


def question_predicates(parse: Parse) -> set[str]:
    words = [word.lower() for word in parse.words]
    predicates = {"bias", f"length {min(len(words), 8)}", f"opening {' '.join(words[:2])}"}
    predicates.add(f"closing {' '.join(words[-2:])}")
    predicates |= {f"word {token.lemma.lower()}" for token in parse.tokens}
    predicates |= {f"pair {first} {second}" for first, second in itertools.pairwise(words)}
    predicates |= {"capitals" for word in parse.words if word.isupper() and len(word) > 1}
    return predicates | {PARSE_PREFIX + predicate for predicate in _from_parse(parse)}


def _from_parse(parse: Parse) -> set[str]:
    tokens = parse.tokens
    lemmas = [token.lemma.lower() for token in tokens]
    asker = next((at for at, t in enumerate(tokens) if t.pos.startswith("W") or lemmas[at] in _ASKING), 0)
    arguments: dict[int, list[int]] = defaultdict(list)
    for dependency in parse.dependencies:
        arguments[dependency.head].append(dependency.argument)
    asks = f"{lemmas[asker]} {tokens[asker].category}"
    predicates = {f"asks {asks}"}
    for argument in arguments[asker]:
        predicates.add(f"takes {lemmas[asker]} {lemmas[argument]} {tokens[argument].category}")
    for noun in [at for at, token in enumerate(tokens) if at > asker and token.category.name == "N"][:1]:
        predicates |= {f"first noun {lemmas[noun]}", f"first noun of {lemmas[asker]} {lemmas[noun]}"}
    focus = _focus(parse, asker, arguments)
    for rank, noun in enumerate(focus):
        token = tokens[noun]
        modifiers = [d.head for d in parse.dependencies if d.argument == noun and tokens[d.head].category.arity]
        frame = sorted({tokens[head].pos for head in modifiers if head != asker})
        predicates |= {f"focus {lemmas[noun]}", f"focus {min(rank, 1)} of {lemmas[asker]} {lemmas[noun]}"}
        predicates |= {f"focus ending {lemmas[noun][-3:]}", f"focus frame {asks} {token.pos} {frame}"}
        predicates |= {f"focus with {lemmas[head]}" for head in modifiers}
    return predicates | {f"verb {lemmas[asker]} {lemmas[at]}" for at, t in enumerate(tokens) if t.pos.startswith("V")}


def _focus(parse: Parse, asker: int, arguments: dict[int, list[int]]) -> list[int]:
    """The noun nearest to the wh-word by dependencies, and after `name of` or `kind of` the noun beyond."""
    tokens, level, nouns = parse.tokens, [asker], []
    for _ in range(_DEEPEST):
        level = sorted({argument for head in level for argument in arguments[head]} - {asker})
        if nouns := [at for at in level if tokens[at].category.name == "N"][:1]:
            break
    while nouns and tokens[nouns[-1]].lemma.lower() in _LIGHT_NOUNS:
        links = [
            head
            for head, dependents in arguments.items()
            if tokens[head].pos in ("IN", "POS") and nouns[-1] in dependents
        ]
        beyond = [at for head in links for at in arguments[head] if at not in nouns]
        if not beyond:
            break
        nouns.append(beyond[0])
    return nouns[::-1]

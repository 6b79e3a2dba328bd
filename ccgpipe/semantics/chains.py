"""Coreference chains: a text's mentions, gathered by what they refer to."""

from collections.abc import Sequence

from ccgpipe.ccg.derivation import Derivation
from ccgpipe.ccg.rules import Rule
from ccgpipe.result import Parse
from ccgpipe.result.document import Mention
from ccgpipe.semantics.discourse import SentenceMeaning
from ccgpipe.semantics.drs.structure import Anchor, Term

_PUNCTUATION = (Rule.LP, Rule.RP)


def find_chains(meanings: Sequence[SentenceMeaning], starts: Sequence[int]) -> list[list[Mention]]:
    """Each chain of two mentions or more, in the text's order. `starts` has the offset of each sentence."""
    antecedents: dict[Term, Term] = {}

    def first(term: Term) -> Term:
        while term in antecedents:
            term = antecedents[term]
        return term

    mentions: dict[tuple[int, tuple[int, ...]], Mention] = {}  # by their anchors, which copies share
    for meaning in meanings:
        for found in meaning.mentions:
            anchor = found.referent.anchor
            if anchor[:2] not in mentions and anchor.sentence == meaning.index and anchor.form:
                parse, start = meaning.parse, starts[meaning.index]
                tokens, spans = _phrase(parse, anchor), parse.word_spans
                left, right = spans[tokens[0]][0], spans[tokens[-1]][1]
                mentions[anchor[:2]] = Mention(
                    parse.text[left:right], meaning.index, tokens, start + left, start + right, found.referent
                )
                link = found.antecedent
            else:  # a copy is not a mention, but a later one may refer to it
                link = mentions[anchor[:2]].referent if anchor[:2] in mentions else found.antecedent
            if link is not None and first(link) is not found.referent:
                antecedents[found.referent] = link
    chains: dict[Term, list[Mention]] = {}
    for mention in sorted(mentions.values(), key=lambda mention: (mention.start, -mention.end)):
        chain, parse = chains.setdefault(first(mention.referent), []), meanings[mention.sentence].parse
        if chain and _continues(chain[-1], mention, parse):
            opening = chain.pop()
            text = parse.text[opening.start - starts[mention.sentence] : mention.end - starts[mention.sentence]]
            chain.append(
                opening._replace(text=text, tokens=range(opening.tokens[0], mention.tokens.stop), end=mention.end)
            )
        else:
            chain.append(mention)
    return [chain for chain in chains.values() if len(chain) > 1]


def _continues(opening: Mention, mention: Mention, parse: Parse) -> bool:
    """Whether two mentions of one thing are one phrase, as in "a pair of jeans" and "company owner Ann Lee"."""
    if opening.sentence != mention.sentence or mention.end <= opening.end:
        return False
    between = list(parse.words[opening.tokens.stop : mention.tokens.start])
    return between in ([], ["of"]) and not mention.referent.anchor.tag.startswith("PRP")


def _phrase(parse: Parse, anchor: Anchor) -> range:
    """The tokens of the smallest noun phrase that the anchor heads, or of the coordination that it links."""
    path = [parse.tree]
    while path[-1].children:
        path.append(next(child for child in path[-1].children if anchor.tokens[-1] < child.end))
    start, end = anchor.tokens[0], anchor.tokens[-1] + 1
    is_link = path[-1].category in parse.grammar.coordinators
    for node in reversed(path):
        if not is_link and (node.head not in anchor.tokens or node.category.conj or node.rule is Rule.COORD):
            break
        if node.rule not in _PUNCTUATION or is_link:
            start, end = min(start, node.start), max(end, node.end)
        if _ends_phrase(node, is_link):
            break
    return range(start, end)


def _ends_phrase(node: Derivation, is_link: bool) -> bool:
    return node.rule is Rule.COORD if is_link else node.category.name == "NP" or node.category.is_determiner

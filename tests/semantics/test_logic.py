import random
from dataclasses import replace

import pytest

import ccgpipe
from ccgpipe.ccg.derivation import Derivation
from ccgpipe.ccg.grammar import default_grammar
from ccgpipe.ccg.rules import Rule, Step
from ccgpipe.formats import Format
from ccgpipe.formats.shared.layout import lay_out
from ccgpipe.semantics.discourse import Discourse
from ccgpipe.semantics.drs.formulas import to_text
from ccgpipe.semantics.drs.logic import basic
from ccgpipe.semantics.drs.structure import NO_ANCHOR, Box, Equivalence, Negation, map_boxes
from ccgpipe.semantics.inference.prover import is_consistent
from ccgpipe.semantics.lexicon.drafts import boxed
from ccgpipe.semantics.lexicon.primitives import Builder
from ccgpipe.semantics.lexicon.templates import load_templates
from ccgpipe.semantics.lexicon.terms import compile_term
from ccgpipe.semantics.step_terms import step_terms
from tests.oracles import all_derivations
from tests.semantics.sentences import parsed
from tools.figures.meaning_tools import is_first_order


def event(verb, agent=None, theme=None, world=None, more=""):
    roles = "".join(f" & {role}(e,{each})" for role, each in (("Agent", agent), ("Theme", theme)) if each)
    return f"exists e.({f'{verb}_at(e,{world})' if world else f'{verb}(e)'}{roles}{more and ' & ' + more})"


def content(formula):
    return f"all w.(Content(e,w) -> {formula})"


MEANINGS = {
    "every dog chased a cat": f"all x.(dog(x) -> exists y.(cat(y) & {event('chase', 'x', 'y')}))",
    "no dog chased every cat": f"-exists x.(dog(x) & all y.(cat(y) -> {event('chase', 'x', 'y')}))",
    "Ann did not see a dog": f"-exists x.(dog(x) & {event('see', 'ann', 'x')})",
    "Ann did not see the dog": f"exists x.(dog(x) & -{event('see', 'ann', 'x')})",
    "a dog did not bark loudly": f"exists x.(dog(x) & -{event('bark', 'x', more='loudly(e)')})",
    "every dog who barked left": f"all x.((dog(x) & {event('bark', 'x')}) -> {event('leave', 'x')})",
    "a dog that nobody saw left": f"exists x.(dog(x) & -exists y.(person(y) & {event('see', 'y', 'x')})"
    f" & {event('leave', 'x')})",
    "Ann saw a town in|NOUN_PREP which Bob lived": f"exists x.(town(x) & {event('live', 'bob', more='in(e,x)')}"
    f" & {event('see', 'ann', 'x')})",
    "a dog barked and left": f"exists x.(dog(x) & {event('bark', 'x')} & {event('leave', 'x')})",
    "Ann , Bob or Rex left": " | ".join(event("leave", name) for name in ("ann", "bob", "rex")),
    "Ann bought and Bob sold a book": f"exists x.(book(x) & {event('buy', 'ann', 'x')} & {event('sell', 'bob', 'x')})",
    "Bob was seen by Ann": event("see", "ann", "bob"),
    "Bob was seen": event("see", theme="bob"),
    "Ann gave Bob a book": f"exists x.(book(x) & {event('give', 'ann', 'x', more='Recipient(e,bob)')})",
    "Bob was given Rex by Ann": event("give", "ann", "rex", more="Recipient(e,bob)"),
    "Ann tried to leave": event("try", "ann", more=content(event("leave", "ann", world="w"))),
    "Ann seemed to leave": event("seem", more=content(event("leave", "ann", world="w"))),
    "Ann asked Bob to leave": event("ask", "ann", "bob", more=content(event("leave", "bob", world="w"))),
    "Ann expected Bob to leave": event("expect", "ann", more=content(event("leave", "bob", world="w"))),
    "Ann failed to leave": f"-{event('leave', 'ann')}",
    "Ann thought Bob left": event("think", "ann", more=content(event("leave", "bob", world="w"))),
    "Ann can not leave": f"-exists w.(possible_world(w) & {event('leave', 'ann', world='w')})",
    "Ann must not leave": f"all w.(possible_world(w) -> -{event('leave', 'ann', world='w')})",
    "Ann is not a doctor": "-doctor(ann)",
    "Ann is|IS_ADJ tired": "tired(ann)",
    "there is|IS_THERE no big dog": "-exists x.(dog(x) & big_as(x,dog))",
    "if Ann left , Bob slept": f"{event('leave', 'ann')} -> {event('sleep', 'bob')}",
    "Bob did not sleep if|UNLESS Ann left": f"{event('leave', 'ann')} -> -{event('sleep', 'bob')}",
    "nobody slept unless Ann left": f"-{event('leave', 'ann')} -> -exists x.(person(x) & {event('sleep', 'x')})",
    "Bob will not sleep unless Ann left": f"-{event('leave', 'ann')} -> -{event('sleep', 'bob')}",
    "a dog who did not bark if|UNLESS Ann left slept": f"exists x.(dog(x) & ({event('leave', 'ann')} -> "
    f"-{event('bark', 'x')}) & {event('sleep', 'x')})",
    "Ann left because Bob is|IS_ADJ tired": "tired(bob) & exists s.(tired_during(bob,s) & "
    f"{event('leave', 'ann', more='because(e,s)')})",
    "Ann 's dog barked": f"exists x.(dog(x) & dog_of(x,ann) & {event('bark', 'x')})",
    "twenty-one dogs barked": f"exists x.(dog(x) & AtLeast(x,21) & {event('bark', 'x')})",
    "Ann saw herself": event("see", "ann", "ann"),
    "did|INVERTED Ann leave": f"exists w.(Question(w) & {event('leave', 'ann', world='w')})",
    "what did|INVERTED Ann see": f"exists w x.(Question(w) & Asked(x) & {event('see', 'ann', 'x', 'w')})",
    "how many books did|INVERTED Ann see": "exists w x n.(Question(w) & Asked(n) & book_at(x,w) & AtLeast(x,n) & "
    f"{event('see', 'ann', 'x', 'w')})",
    "chase Rex": f"all w.(Command(w) -> {event('chase', 'hearer', 'rex', 'w')})",
}


def logical_form(parse):
    return Discourse().add(parse).basic()


def timeless(box):
    """Tense has tests of its own."""
    kept = (item for item in box.conditions if item[0] not in ("Time", "Before", "Then"))
    return Box(box.referents, tuple(map_boxes(item, timeless) for item in kept))


def are_equivalent(first, second):
    pytest.importorskip("z3")
    return is_consistent([Box((), (Negation(Box((), (Equivalence(first, second),))),))], 30) is False


@pytest.mark.parametrize("text", MEANINGS)
def test_the_meaning_of_each_construction(text):
    formula = basic(timeless(Discourse().add(parsed(text)).drs))
    assert are_equivalent(formula, boxed(compile_term(MEANINGS[text], "t")(Builder(), NO_ANCHOR))), to_text(formula)


def test_scope_is_told_apart():
    assert not are_equivalent(*(logical_form(parsed(f"Ann did not see {each} dog")) for each in ("a", "the")))


@pytest.mark.parametrize("text", ["sleep unless Ann left", "Bob did not sleep unless Ann left"])
def test_a_condition_is_stated_once(text):
    assert to_text(logical_form(parsed(text))).count("leave") == 1


def test_a_single_piece_that_is_no_spanning_analysis_is_marked():
    assert replace(parsed("Ann left"), status="fragments").format("logic").startswith("(Fragments & ")


def test_subject_control_follows_the_grammars_coindexation():
    parse = replace(parsed("Ann promised Bob to leave"), grammar=default_grammar())
    assert "leave_at(e2,w) & Agent(e2,ann)" in str(parse.logic)


@pytest.mark.parametrize("text", ["every dog chased a cat", "Ann did not see a big dog", "no dog can see Bob"])
def test_composition_and_type_raising_change_no_meaning(text):
    parse = parsed(text)
    trees = all_derivations(default_grammar(), [[each] for each in parse.categories], eisner=False)
    plain = [
        tree
        for tree in trees
        if tree.category is parse.category
        and all(step.rule is not Rule.LEX or step.children[0].text == "N" for step in tree.steps())
    ]
    formulas = {to_text(logical_form(ccgpipe.Parse.from_tree(parse.words, parse.pos, tree))) for tree in plain}
    assert len(plain) > 1 and formulas == {to_text(logical_form(parse))}


def test_every_parse_has_a_closed_first_order_formula_and_terms(awkward, sample):
    for parse in [*(each for listed in awkward for each in listed.ranked), *sample]:
        assert is_first_order(parse.logic), parse.text
        assert len(step_terms(parse)) == len(parse.steps)


def test_any_category_has_a_meaning():
    def category(depth):
        if not depth or chance.random() < 0.3:
            return chance.choice(["N", "NP", "PP", "S", "S[dcl]", "S[adj]", "S[to]", "S[pss]", "NP[expl]", "conj", ","])
        return "(" + category(depth - 1) + chance.choice("/\\") + category(depth - 1) + ")"

    chance = random.Random(0)
    for _ in range(200):
        tree = Derivation(ccgpipe.Category.parse(category(3)), index=0)
        assert is_first_order(ccgpipe.Parse.from_tree(["blick"], ["NN"], tree).logic), tree.category


@pytest.mark.parametrize("word", ["all", "exists", "x1", "e", "-", "a&b", "\\", "3.5", "東京", "_", "True", "it's"])
def test_no_word_is_read_as_notation(pipeline, word):
    parse = pipeline.parse([("a", "DT", "NP[nb]/N"), (word, "NN", "N"), ("left", "VBD", "S[dcl]\\NP")])
    assert is_first_order(parse.logic) and len(parse.logic.predicates()) == 5


def test_fragments_are_marked():
    parse = parsed("Ann left the")
    assert parse.status == "fragments" and parse.format("logic").startswith(
        "(Fragments & exists w e t w2.(Fragment(w) & leave_at(e,w)"
    )


def test_an_exploding_coordination_is_refused_and_the_run_goes_on(caplog):
    def leaf(text):
        return [Step(Rule.WORD, ccgpipe.Category.parse(text))]

    def joined(left, right):
        return [*left, *right, default_grammar().binary(left[-1].category, right[-1].category)[0]]

    names, words = leaf("NP"), ["Ann", *["and", "Bob"] * 50]
    for _ in range(50):
        names = joined(names, joined(leaf("conj"), leaf("NP")))
    tags = ["CC" if word == "and" else "NNP" for word in words]
    steps = joined(names, joined(leaf("(S[dcl]\\NP)/NP"), names))
    huge = ccgpipe.Parse([*words, "saw", *words], [*tags, "VBD", *tags], steps)
    with pytest.raises(ccgpipe.FormulaTooLarge, match="2000"):
        _ = huge.logic
    lines = Format("logic").document([huge, parsed("Ann is|IS_ADJ tired")]).splitlines()
    assert lines == ["Refused", "tired(ann)"] and "sentence 1 is refused" in caplog.text


@pytest.mark.parametrize("name", ["draw", "svg", "html"])
def test_pictures_show_terms_when_asked(name):
    parse = parsed("every dog barked")
    assert "λx.dog(x)" in parse.format(name, terms=True) and "λ" not in parse.format(name)


def test_the_terms_of_a_derivation_that_is_cut_end_in_its_formula():
    parse = parsed("every big dog who chased a small cat gave Ann a book")
    panels = lay_out(parse, 60, load_templates())
    assert len(panels) > 1 and [panel.number for panel in panels] == [*range(1, len(panels)), 0]

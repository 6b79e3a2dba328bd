"""Every repair must leave a tree whose categories still fit, or the fold would apply a meaning to the wrong thing."""

import gc

import pytest

from ccgpipe import Document
from ccgpipe.semantics.compose.nodes import Op
from ccgpipe.semantics.compose.rebracket import rebracket
from ccgpipe.semantics.compose.tree import Tree
from ccgpipe.semantics.lexicon.templates import load_templates
from ccgpipe.semantics.lexicon.types import type_of
from tests.semantics.sentences import parsed
from tests.semantics.test_inferences import frozen
from tools.figures.meaning_tools import is_first_order


def shape(category):
    return category.without_conj.without_features


def misfits(tree):
    """The nodes whose category does not follow from their children's."""
    for node in tree.root.descendants():
        categories = [shape(child.category) for child in node.children]
        if node.op is Op.APPLY:
            function, argument = categories
            result = shape(node.category)
            while not function.is_atom and not argument.is_atom and result.arity >= function.arity:
                argument, result = argument.result, result.result
            fits = not function.is_atom and type_of(function.argument) == type_of(argument)
            fits = fits and type_of(function.result) == type_of(result)
        elif node.op in (Op.COORDINATE, Op.GROUP, Op.SELECT, Op.PAIR):
            fits = all(type_of(category) == type_of(node.category) for category in categories)
        else:
            fits = True
        if not fits:
            yield node


def rebracketed(parse):
    return rebracket(Tree(parse, 0, load_templates()))


def test_every_rebracketed_tree_is_well_typed(awkward, sample):
    for parse in [*(each for listed in awkward for each in listed.ranked), *sample, *frozen().values()]:
        assert not list(misfits(rebracketed(parse))), parse.text


@pytest.mark.parametrize("place", [0, 2])
def test_a_word_of_the_wrong_category_is_found(place):
    tree = rebracketed(parsed("Ann saw Bob"))
    tree.at[place].retype(tree.at[1].category)
    assert list(misfits(tree))


@pytest.mark.parametrize(
    "text",
    [
        "Last night after the long meeting the new manager was taken to a small room by a guard. So was I.",
        "The form makes it easy for anyone who wants to comment to do so.",
    ],
)
def test_ellipsis_reaches_neither_itself_nor_past_its_sentence(pipeline, text):
    assert is_first_order(pipeline.document(text).logic)


def test_a_freed_tree_leaves_no_cycle_for_the_collector():
    tree = rebracketed(parsed("every dog chased Ann and Bob"))
    root, word = tree.root, tree.at[0]
    assert root.children and word.parent
    del tree
    assert not root.children and word.parent is None


@pytest.mark.parametrize("is_enabled", [True, False])
def test_reading_a_document_leaves_the_collector_as_it_was(is_enabled):
    document = Document([parsed("Ann left")])
    (gc.enable if is_enabled else gc.disable)()
    try:
        assert document.drs.referents and gc.isenabled() is is_enabled
    finally:
        gc.enable()

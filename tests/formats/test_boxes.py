"""The format drs, and the same boxes in HTML."""

import gc
import random
import re
from fractions import Fraction
from itertools import islice, repeat
from xml.etree import ElementTree

import pytest

from ccgpipe import Document
from ccgpipe.drs import Box, Disjunction, Drs, Force, Modal, Negation, Predicate, Referent, Sort, State, all_conditions
from ccgpipe.formats import Format
from ccgpipe.formats.shared.box_drawing import draw_boxes
from ccgpipe.formats.shared.boxes import Framer
from ccgpipe.formats.shared.layout import cell_count
from ccgpipe.result.stream import DocumentStream
from ccgpipe.semantics.drs.structure import Equivalence, Implication
from tests.formats.random_boxes import random_box
from tests.semantics.sentences import parsed


def box(*names):
    return Box((), tuple(Predicate(name, ()) for name in names))


def test_referents_stand_over_conditions_and_boxes_side_by_side():
    x = Referent(Sort.ENTITY)
    rule = Implication(Box((x,), (Predicate("dog", (x,)),)), Box((), (Negation(Box((), (Predicate("cat", (x,)),))),)))
    assert str(Drs((), (rule,))).splitlines() == [
        "┌─────────────────────────────────┐",
        "│                                 │",
        "├─────────────────────────────────┤",
        "│ ┌─────────┐   ┌───────────────┐ │",
        "│ │ x1      │ ⇒ │               │ │",
        "│ ├─────────┤   ├───────────────┤ │",
        "│ │ dog(x1) │   │   ┌─────────┐ │ │",
        "│ └─────────┘   │ ¬ │         │ │ │",
        "│               │   ├─────────┤ │ │",
        "│               │   │ cat(x1) │ │ │",
        "│               │   └─────────┘ │ │",
        "│               └───────────────┘ │",
        "└─────────────────────────────────┘",
    ]


@pytest.mark.parametrize(
    ("condition", "shown"),
    [
        (Disjunction((box("p"), box("q"))), "│ ∨ │"),
        (Equivalence(box("p"), box("q")), "│ ⇔ │"),
        (Modal(Force.SOME, "possible_world", None, box("p")), "◇ possible_world │"),
        (Modal(Force.ALL, "Content", Referent(Sort.EVENT), box("p")), "□ Content(e1) │"),
        (State(Referent(Sort.STATE), "ann", box("p")), "s1: │ p │"),
        (Predicate("Amount", (Fraction(-200), Fraction(1, 2), Fraction(1, 3))), "Amount(-200, 0.5, 1/3)"),
    ],
)
def test_each_condition_has_its_notation(condition, shown):
    assert shown in str(Drs((), (condition,)))


@pytest.mark.parametrize("width", [40, 80])
def test_any_box_fits_the_width_and_loses_nothing(width):
    rng, drawings = random.Random(width), []
    for _ in range(15):
        whole = random_box(rng, depth=7)
        drawings.append(drawing := draw_boxes(Framer().frame(whole), width, "⊕"))
        assert drawing.count("dog(") == sum(condition[0] == "dog" for condition in all_conditions(whole))
        for panel in drawing.split("\n\n"):
            [cells] = set(map(cell_count, panel.splitlines()))
            assert cells <= width
    assert width > 40 or any("K1 =" in drawing for drawing in drawings)


def test_a_referent_keeps_its_name_across_a_document_and_an_open_pronoun_shows():
    text = Document(map(parsed, ["a book barked", "it left", "she slept"])).format("drs")
    assert "book(x1)" in text and "x2 = x1  [it → book]" in text and "x3 = ?  [she]" in text and text.count("⊕") == 2


def test_each_document_starts_afresh(run, tmp_path):
    (tmp_path / "lines").write_text("A dog barked.\nIt left.\n")
    code, output, _ = run("parse", tmp_path / "lines", "-i", "lines", "-f", "drs")
    assert code == 0 and "x1 = ?  [It]" in output and "⊕" not in output


def test_a_long_document_is_drawn_as_it_is_read_and_its_referents_are_let_go():
    chunks = Format("drs").document_entry(DocumentStream(None, 1, 1, repeat(parsed("a dog chased a cat"))))
    counts = []
    for _ in range(2):
        assert len(list(islice(chunks, 150))) == 150
        gc.collect()
        counts.append(sum(type(item) is Referent for item in gc.get_objects()))
    assert counts[1] <= counts[0] + 10


def test_the_page_has_the_boxes_with_pronouns_resolved():
    page = Document(map(parsed, ["a dog barked", "it left"])).format("html")
    assert re.search(r"x2 = x1 <span[^>]*>it → dog<", page) and page.count('class="drs"') == 2


def test_words_stay_text_in_a_notebook_and_a_terminal():
    word = "<b>&\x1b[2J"
    document = Document([parsed(f"{word}|NAME barked"), parsed(f"{word}|NAME left")])
    for markup in (document._repr_html_(), document.drs._repr_html_()):
        element = ElementTree.fromstring(f"<div>{markup}</div>")
        assert element.find(".//b") is None and "<b>&" in "".join(element.itertext())
    assert "\x1b" not in document.format("drs") and "<b>&" in str(document.drs)

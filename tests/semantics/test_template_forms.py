import pytest

from ccgpipe.semantics.lexicon.templates import load_templates


@pytest.mark.parametrize(
    ("entry", "lemma"),
    [
        (r"N : mice : \x.rodent(x)", "mouse"),
        (r"S\NP : ran|walk : default", "run"),
        ("class : FACTIVE : regrets", "regret"),
        (r"N : saw|news : \x.thing(x)", None),
        (r"S\NP : need|bring|focus|run/VBD : default", None),
        ("class : FACTIVE : regret|stress", None),
    ],
)
def test_a_form_that_may_be_no_lemma_is_named_with_its_line(tmp_path, caplog, entry, lemma):
    (tmp_path / "own").write_text(f"\n{entry}\n")
    load_templates(tmp_path / "own")
    assert ["line 2" in message and message.endswith(repr(lemma)) for message in caplog.messages] == [True] * bool(
        lemma
    )

import pytest

from tests.conftest import AWKWARD

spacy = pytest.importorskip("spacy")
Doc = spacy.tokens.Doc


def with_component(**config):
    import ccgpipe.integrations.spacy  # noqa: F401

    nlp = spacy.blank("en")
    nlp.add_pipe("ccgpipe", config=config)
    return nlp


@pytest.fixture(scope="module")
def nlp():
    return with_component()


def test_the_standard_fields_are_filled(nlp):
    doc = nlp("She reads books.")
    assert [(token.tag_, token.pos_, token.lemma_, token.dep_, token.head.i) for token in doc] == [
        ("PRP", "PRON", "she", "nsubj", 1),
        ("VBZ", "VERB", "read", "ROOT", 1),
        ("NNS", "NOUN", "book", "obj", 1),
        (".", "PUNCT", ".", "punct", 1),
    ]
    assert str(doc[2].morph) == "Number=Plur" and not doc.has_annotation("ENT_IOB")
    assert {"token.dep", "token.lemma", "doc.sents"} <= set(nlp.analyze_pipes()["summary"]["ccgpipe"]["assigns"])


def test_displacy_the_matcher_and_noun_chunks_work(nlp):
    doc = nlp("My old friend gave Ann Lee a book about the war.")
    assert ">nsubj<" in spacy.displacy.render(doc, jupyter=False)
    matcher = spacy.matcher.DependencyMatcher(nlp.vocab)
    verb = {"RIGHT_ID": "verb", "RIGHT_ATTRS": {"LEMMA": "give"}}
    matcher.add("gift", [[verb, {"LEFT_ID": "verb", "REL_OP": ">", "RIGHT_ID": "it", "RIGHT_ATTRS": {"DEP": "obj"}}]])
    assert [[doc[at].text for at in tokens] for _, tokens in matcher(doc)] == [["gave", "book"]]
    for copy in (doc, Doc(nlp.vocab).from_bytes(doc.to_bytes())):
        assert [chunk.text for chunk in copy.noun_chunks] == ["My old friend", "Ann Lee", "a book", "the war"]


def test_another_parsers_labels_keep_their_noun_chunks(nlp):
    words, pos = ["See", "the", "dog"], ["VERB", "DET", "NOUN"]
    doc = nlp(Doc(nlp.vocab, words, pos=pos, heads=[0, 2, 0], deps=["ROOT", "det", "npadvmod"]))
    assert not list(doc.noun_chunks)


def test_nothing_is_overwritten_unless_asked(nlp):
    def given():
        return Doc(nlp.vocab, ["She", "left", "We", "won"], tags=["X", "", "", ""], heads=[0] * 4, deps=["dep"] * 4)

    kept, changed = nlp(given()), with_component(overwrite=True)(given())
    assert [token.tag_ for token in kept[:2]] == ["X", "VBD"] and {token.head.i for token in kept} == {0}
    assert (changed[0].tag_, changed[0].dep_) == ("PRP", "nsubj")


def test_our_splitter_fills_in_the_sentence_starts(nlp):
    text = "A Heading\n\nDr. Lee left. We stayed; they went."
    assert [sentence.text.strip() for sentence in nlp(text).sents] == ["A Heading", "Dr. Lee left.", text[25:]]
    doc = nlp.make_doc(text)
    doc[-3].is_sent_start = True
    assert [sentence._.ccg.text for sentence in nlp(doc).sents][1:] == ["Dr. Lee left.", "We stayed;", "they went."]


def test_entities_are_added_on_request_beside_earlier_ones():
    nlp = with_component(entities=True)
    doc = nlp.make_doc("Barack Obama flew to Paris.")
    doc.ents = [spacy.tokens.Span(doc, 4, 5, "CITY")]
    assert [(entity.text, entity.label_) for entity in nlp(doc).ents] == [("Barack Obama", "PER"), ("Paris", "CITY")]


def test_spacys_hyphens_do_not_change_the_parse(nlp, pipeline):
    doc = nlp("Apple bought a start-up.")
    assert len(doc) == 7 and doc[:]._.ccg.format("deps") == pipeline.parse(doc.text).format("deps")
    assert [(triple.relation, triple.object.text) for triple in doc._.triples] == [("buy", "a start-up")]


def test_a_token_of_several_words_takes_the_place_of_their_head(nlp):
    doc = nlp(Doc(nlp.vocab, ["She", "loves", "the big city"]))
    assert (doc[2].dep_, doc[2].pos_, doc[2].head.i) == ("obj", "NOUN", 1)


def test_a_parse_stays_with_its_text(nlp):
    doc = nlp("Ann Lee reads  books. We left.")
    stored = Doc(nlp.vocab).from_bytes(doc.to_bytes())
    assert [token._.ccg_category for token in stored][2:5] == ["(S[dcl]\\NP)/NP", None, "N"]
    parts = [sentence.as_doc(copy_user_data=True) for sentence in stored.sents]
    assert list(parts[1][:]._.ccg.words) == ["We", "left", "."] and len(parts[1]._.ccg) == 1
    joined = Doc.from_docs([nlp("It rained."), doc])
    with joined.retokenize() as retokenizer:
        retokenizer.merge(joined[3:5])
    assert [sentence._.ccg.words[0] for sentence in joined.sents] == ["It", "Ann", "We"]
    assert joined[:2]._.ccg is None and nlp.make_doc("Unparsed")._.drs is None


def test_the_doc_has_the_meaning_of_its_whole_text(nlp, pipeline):
    text = "A farmer owns a donkey. He feeds it."
    assert str(nlp(text)._.drs) == str(pipeline.document(text).drs)


def test_each_sentence_of_any_text_has_one_root(nlp):
    texts = [*AWKWARD, "", " ", " \n Hello.\n\n\n* A list\n> quoted\n>\n", "e-mail me.Then go", "\ufeffHi", "\u200b"]
    for doc, alone in zip(nlp.pipe(texts, batch_size=4), map(nlp, texts), strict=True):
        assert doc.to_json() == alone.to_json() and doc.user_data == alone.user_data
        assert all([token.dep_ for token in sentence].count("ROOT") == 1 for sentence in doc.sents)
        assert all(token.tag_ and token.dep_ for token in doc)


def test_a_subclass_of_the_component_sees_each_document():
    from ccgpipe.integrations.spacy import Component

    class Shortening(Component):
        def __call__(self, doc):
            return super().__call__(doc)[:1].as_doc()

    assert [doc.text for doc in Shortening(None, "default").pipe([spacy.blank("en")("Go!")])] == ["Go"]


def test_a_noun_chunk_leaves_out_the_conjunction_or_comma_before_it(nlp):
    assert [chunk.text for chunk in nlp("Cats and dogs sleep.").noun_chunks] == ["Cats", "dogs"]
    assert [chunk.text for chunk in nlp("The owner, a baker, left.").noun_chunks] == ["The owner", "a baker"]


def test_a_second_run_leaves_no_parse_of_the_first(nlp):
    doc = nlp.make_doc("We stayed; they went.")
    doc[3].is_sent_start = True
    assert [parse.text for parse in with_component(overwrite=True)(nlp(doc))._.ccg] == [doc.text]


def test_a_prefix_that_spacy_cuts_off_hangs_on_its_stem(nlp):
    doc = nlp("They re-entered the room.")
    assert [(token.lemma_, token.tag_, token.dep_, token.head.i) for token in doc[:4]] == [
        ("they", "PRP", "nsubj", 3),
        ("re", "AFX", "compound", 3),
        ("-", "HYPH", "punct", 3),
        ("enter", "VBD", "ROOT", 3),
    ]

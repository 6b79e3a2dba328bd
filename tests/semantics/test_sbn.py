"""The sequence notation. The sentences have their categories given."""

import json
import random
import re
from graphlib import TopologicalSorter

import pytest

import ccgpipe
from ccgpipe.cli.main import main
from ccgpipe.formats import Format
from ccgpipe.semantics.lexicon import primitives
from ccgpipe.semantics.sbn import notation
from ccgpipe.semantics.sbn.graph import PROPOSITION, Context, Graph, Quoted
from ccgpipe.semantics.sbn.lexicon import Table, lexicon
from tests.semantics.sentences import parsed
from tools.figures.pmb import joined

_SYNSET = re.compile(r".+\.[nvarx]\.\d")
_SHORT = {
    "ANN": 'female.n.02 Name "Ann"',
    "BOB": 'male.n.02 Name "Bob"',
    "PAST": "time.n.08 TPR now",
    "NOW": "time.n.08 EQU now",
}


def sbn(*sentences):
    return ccgpipe.Document(map(parsed, sentences)).sbn


def spelt_out(text):
    return " ".join(_SHORT.get(word, word) for word in text.split())


def read(line):
    """Check a line, and give its quoted constants. Like the bank's reader, this cuts at every space."""
    assert line and line.isprintable() and "%" not in line
    words, constants, edges, box, concept = line.split(" ")[::-1], [], [], 0, -1
    while words:
        word = words.pop()
        if _SYNSET.match(word):
            concept += 1
            edges.append((f"b{box}", concept))
            continue
        hook = words.pop()
        if word in notation.SEPARATORS:
            box += 1
            assert re.fullmatch(r"<\d+", hook) and int(hook[1:]) <= box
            edges += [(f"b{box - int(hook[1:])}", f"b{box}")] * (hook != "<0")
            continue
        assert word in ROLES and not _SYNSET.match(hook)
        if hook[0] == '"':
            while len(hook) == 1 or hook[-1] != '"':
                assert not _SYNSET.match(words[-1]) and words[-1] not in notation.SEPARATORS
                hook += " " + words.pop()
            constants.append(json.loads(hook))
        elif re.match(r"[<>]\d", hook):
            edges.append((concept, f"b{box + int(hook.replace('<', '-').replace('>', ''))}"))
        elif re.match(r"[+-]\d", hook):
            edges.append((concept, concept + int(hook)))
    assert {target for _, target in edges} == {*range(concept + 1), *(f"b{number}" for number in range(1, box + 1))}
    sorter = TopologicalSorter()
    for edge in edges:
        sorter.add(*edge)
    sorter.prepare()
    return constants


_ROLES = """Agent ANA APX Asset Attribute AttributeOf Bearer Beneficiary BOT Causer ClockTime Co-Agent Co-Theme Colour
    ColourOf Consumer Content Creator DayOfMonth DayOfWeek Decade Degree Destination Duration EQU Experiencer Extent
    Finish Frequency Goal Instance InstanceOf Instrument LES Location MadeOf Manner Material MonthOfYear MOR Name NEQ
    Of Order Owner Part PartOf Path Patient Pivot Product Proposition Quantity Recipient Result Role Source Start STI
    Stimulus STO Sub SubOf SXN SXP SXY SY1 SY2 SZN SZP TAB TCT Theme Time TIN Title TOP Topic TPR TSU Unit User Value
    YearOfCentury"""
ROLES = set(_ROLES.split())

_CASES = """Ann saw a dog
    ANN see.v.01 Experiencer -1 Time +1 Stimulus +2 PAST dog.n.01

Ann gave Bob two books
    ANN give.v.01 Agent -1 Time +1 Recipient +2 Theme +4 PAST BOB quantity.n.01 EQU 2 book.n.01 Quantity -1

Bob was seen by Ann
    BOB PAST see.v.01 Stimulus -2 Time -1 Experiencer +1 ANN

Ann did not see Bob
    ANN NEGATION <1 PAST see.v.01 Experiencer -2 Time -1 Stimulus +1 BOB

Ann can not leave
    ANN NEGATION <1 POSSIBILITY <1 leave.v.01 Theme -1

Ann will leave
    ANN time.n.08 TSU now leave.v.01 Theme -2 Time -1

every dog barked
    NEGATION <1 dog.n.01 NEGATION <1 bark.v.01 Agent -1 Time +1 PAST

Ann chased every dog
    ANN NEGATION <1 NEGATION <1 chase.v.01 Agent -1 Time +1 Theme +2 PAST CONJUNCTION <2 dog.n.01

no dog barked
    NEGATION <1 dog.n.01 bark.v.01 Agent -1 Time +1 PAST

Ann and Bob slept
    ANN entity.n.01 Sub -1 Sub +1 BOB sleep.v.01 Agent -2 Time +1 PAST

Ann slept or left
    ANN ALTERNATION <1 sleep.v.01 Agent -1 Time +1 PAST ALTERNATION <2 leave.v.01 Theme -3 Time +1 PAST

Ann slept and Bob left
    ANN sleep.v.01 Agent -1 Time +1 PAST CONTINUATION <1 BOB leave.v.01 Theme -1 Time +1 PAST

Ann slept because Bob left
    ANN sleep.v.01 Agent -1 Time +1 PAST EXPLANATION <1 BOB leave.v.01 Theme -1 Time +1 PAST

if Ann left , Bob slept
    ANN leave.v.01 Theme -1 Time +1 PAST CONSEQUENCE <1 BOB sleep.v.01 Agent -1 Time +1 PAST

Ann thought Bob left
    ANN think.v.01 Proposition >1 Agent -1 Time +1 PAST CONTINUATION <0 BOB leave.v.01 Theme -1 Time +1 PAST

Ann knew Bob did not leave
    ANN know.v.01 Proposition >1 Experiencer -1 Time +1 PAST CONTINUATION <0 BOB NEGATION <1 PAST leave.v.01 Theme
    -2 Time -1

Ann tried to leave
    ANN try.v.01 Agent -1 Time +1 Theme +2 PAST leave.v.01 Theme -3

Ann asked Bob to leave
    ANN ask.v.01 Agent -1 Time +1 Recipient +2 Topic +3 PAST BOB leave.v.01 Theme -1

Ann is a doctor
    ANN be.v.08 Theme -1 Time +1 Co-Theme +2 NOW person.n.01 Role +1 doctor.n.01

Ann is|IS_ADJ tired
    ANN NOW tired.a.01 Experiencer -2 Time -1

Bob 's sister|N saw herself
    BOB person.n.01 Role +1 sister.n.01 Of -2 see.v.01 Experiencer -2 Time +1 Stimulus +2 PAST female.n.02 ANA -4

there is|IS_THERE a big dog
    entity.n.01 be.v.04 EQU -1 Time +1 Theme +3 NOW big.a.01 Value + dog.n.01 Attribute -1

what did|INVERTED Ann see
    entity.n.01 EQU ? PAST ANN see.v.01 Stimulus -3 Time -2 Experiencer -1

Bob slept unless Ann left
    BOB sleep.v.01 Agent -1 Time +1 PAST PRECONDITION <1 NEGATION <1 ANN leave.v.01 Theme -1 Time +1 PAST

the town of|NOUN_PREP Zog|NAME slept
    town.n.01 EQU +1 town.n.01 Name "Zog" sleep.v.01 Agent -2 Time +1 PAST

Ann slept in Paris
    ANN sleep.v.01 Agent -1 Time +1 Location +2 PAST city.n.01 Name "Paris"

Ann slept without a dog
    ANN sleep.v.01 Agent -1 Time +1 PAST NEGATION <1 event.v.01 EQU -2 Instrument +1 dog.n.01

Ann slept in 1990|N
    ANN sleep.v.01 Agent -1 Time +1 Time +2 PAST time.n.08 YearOfCentury 1990

Ann sold -3|NUM books
    ANN sell.v.01 Agent -1 Time +1 Theme +3 PAST quantity.n.01 EQU "-3" book.n.01 Quantity -1"""
CASES = dict(case.split("\n", 1) for case in _CASES.split("\n\n"))


@pytest.mark.parametrize("sentence", CASES)
def test_constructions(sentence):
    assert sbn(sentence) == spelt_out(CASES[sentence])
    read(sbn(sentence))


def test_indices_run_on_over_sentences():
    assert sbn("Ann did not leave", "she slept") == spelt_out(
        "ANN NEGATION <1 PAST leave.v.01 Theme -2 Time -1 CONTINUATION <2"
        " female.n.02 ANA -3 sleep.v.01 Agent -1 Time +1 PAST"
    )


def test_a_forgotten_antecedent_leaves_its_pronoun_open(monkeypatch):
    monkeypatch.setattr(notation, "_REMEMBERED", 1)
    line = sbn("Ann saw a dog", "a cat barked", "she slept")
    assert "female.n.02 sleep.v.01" in line and read(line) == ["Ann"]


@pytest.mark.parametrize(
    "text",
    [
        'say "no"',
        "50 % off",
        "dog.n.01",
        "a dog.n.01 b",
        "A NEGATION NEGATION B",
        "+1",
        "<2",
        "a\\u0022",
        "a\nb\u2028c",
    ],
)
def test_a_name_stays_text(text):
    graph = Graph(Context())
    graph.add("entity.n.01", graph.top, 0).link("Name", Quoted(text))
    assert read("".join(notation.sequence([graph]))) == [text]


@pytest.mark.parametrize("word", ["%%%", '"', "dog.v.02", "NEGATION", "+1", "-3", "<1", "Agent", "3.n.5", "1.v.1"])
def test_any_word_gives_a_line_that_reads(word):
    for sentence in ("the {}|N barked", "{}|NAME barked", "Ann {}|TV {}|NUM dogs", "a {}|ADJ dog barked {}|ADV"):
        read(sbn(sentence.replace("{}", word)))


def test_random_graphs_are_written_without_cycles():
    rng = random.Random(1)
    for _ in range(200):
        graph = Graph(Context())
        boxes = [graph.top, Context("NEGATION", graph.top), Context(PROPOSITION, graph.top)]
        nodes = [graph.add("thing.n.01", box, rng.random()) for box in boxes * 2]
        nodes[0].link(PROPOSITION, boxes[2])
        for _ in range(8):
            rng.choice(nodes).link(rng.choice(["Theme", "ANA"]), rng.choice(nodes))
        read("".join(notation.sequence([graph])))


def test_word_salad_is_well_formed():
    rng = random.Random(2)
    words = """Ann he his the a every no not dog dogs and or but if is was said that to want very taller than 3 -4 May
        of in by who always too , ? ( let 's there only most because mine"""
    texts = [" ".join(rng.choices(words.split(), k=rng.randint(1, 12))) for _ in range(150)]
    pipeline = ccgpipe.load()
    for text in texts:
        read(pipeline.document(text).sbn)


def test_each_document_has_one_line(tmp_path, capsys):
    texts = ["Ann left. She slept.", "", "...", "dog the of of", "Bob slept."]
    records = "".join(json.dumps({"id": number, "text": text}) + "\n" for number, text in enumerate(texts))
    (tmp_path / "texts.jsonl").write_text(records)
    main(["parse", str(tmp_path / "texts.jsonl"), "--input", "jsonl", "--format", "sbn"])
    lines = capsys.readouterr().out.splitlines()
    assert [read(line) for line in lines] == [["Ann"], [], [], [], ["Bob"]]
    assert lines[1] == "entity.n.01"


def test_a_refused_sentence_says_nothing(monkeypatch):
    monkeypatch.setattr(primitives, "MAX_SIZE", 0)
    assert Format("sbn").entry(parsed("Ann slept")) == "entity.n.01\n"


def test_a_users_template_may_name_a_role(tmp_path):
    path = tmp_path / "mine.txt"
    path.write_text("S[dcl]\\NP : bark : \\x F.exists e.(WORD(e) & Causer(e,x) & F(e))\n")
    assert (
        Format("sbn", templates=path).entry(parsed("Ann barked")).split()
        == spelt_out("ANN bark.v.01 Causer -1 Time +1 PAST").split()
    )


def test_the_first_pattern_that_matches_wins():
    table = Table()
    table.add(["look,stare at", "aim"], "Theme")
    table.add(["* at PLACE"], "Location")
    found = [
        table.find([frozenset([key]) for key in words.split()])
        for words in ("stare at PLACE", "sit at PLACE", "sit at", "aim")
    ]
    assert found == ["Theme", "Location", "", "Theme"]


@pytest.mark.parametrize(
    "table", ["frame", "complement", "adjunct", "attribute", "possessor", "modifier", "bearer", "place"]
)
def test_the_tables_name_only_the_notations_roles(table):
    values = {word for value in lexicon().tables[table].values for word in value.split()}
    assert values and values <= ROLES | {"-", "auxiliary", "future", "compound", "amount", "apposition"}


def test_joined_texts_continue_the_last_clause():
    parts = ["a.n.01 CONTRAST <1 b.n.01 NEGATION <1 c.n.01", "d.n.01"]
    assert joined(parts, notation.SEPARATORS) == f"{parts[0]} CONTINUATION <2 d.n.01"

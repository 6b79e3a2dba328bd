import csv
import io
import json

import pytest

from ccgpipe import InputError
from ccgpipe.text.problems import Problem, ProblemFields, read_problems

PAIRS = [("Ann sang, and left.", "Ann left."), ('"Stop," said Bo.', 'It is 15"'), ("Bo ran.", "Bo sat.")]
EXPECTED = [([premise], hypothesis) for premise, hypothesis in PAIRS]


@pytest.fixture
def read(tmp_path):
    def problems(content, **fields):
        (tmp_path / "in").write_text(content, "utf-8", newline="")
        return list(read_problems(tmp_path / "in", fields=ProblemFields(**fields)))

    return problems


def texts(problems):
    return [problem and problem[:2] for problem in problems]


def saved(rows, separator="\t"):
    stream = io.StringIO()
    csv.writer(stream, delimiter=separator).writerows(rows)
    return stream.getvalue()


def typed(rows):
    return "".join("\t".join(row) + "\n" for row in rows)


@pytest.mark.parametrize("write", [saved, typed])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ([], []),
        ([], ["neutral"]),
        (["not-entailment"], []),
        (["p7"], ["4.5", "ENTAILMENT", ""]),
        ([], ["2"]),
        (["Neutral."], []),
    ],
)
def test_labels_and_ids_are_no_sentences(read, write, before, after):
    assert texts(read(write([*before, *pair, *after] for pair in PAIRS))) == EXPECTED


@pytest.mark.parametrize("write", [saved, typed, lambda rows: saved(rows, ","), lambda rows: saved(rows, ";")])
@pytest.mark.parametrize(
    "header",
    [
        "gold_label sentence1_parse sentence1 sentence2 pairID label1",
        "entailment_judgment relatedness_score sentence_A sentence_B pair_ID note",
        "Label genre Premise Hypothesis ID text",
    ],
)
def test_a_header_names_the_columns(read, write, header):
    rows = [
        ["My problems", "", "2021"],
        [],
        header.split(),
        *(["odd", "(S (NP a))", *pair, "x", "Not this."] for pair in PAIRS),
    ]
    assert read(write(rows)) == [Problem(*pair, line, "odd", "x") for line, pair in enumerate(EXPECTED, 4)]


def test_premises_in_several_columns_or_under_other_names(read):
    assert texts(read("conclusion,Premise 1,Premise 2\nC.,A.,B.\nC.,A.,\n")) == [(["A.", "B."], "C."), (["A."], "C.")]
    assert texts(read("major\tminor\tso\nA.\tB.\tC.\n", premises=("minor", "major"), hypothesis="so")) == [
        (["B.", "A."], "C.")
    ]


@pytest.mark.parametrize(
    "record",
    [
        {"premises": ["A.", "B."], "premises-FOL": ["P(a)"], "conclusion": "C.", "label": "True"},
        {"premises": "A.\nB.", "conclusion": "C.", "label": "True"},
        {"annotator_labels": ["x"], "gold_label": "True", "sentence1": ["A.", "B."], "sentence2": "C."},
    ],
)
def test_json_lines(read, record):
    assert read(f"\n{json.dumps(record)}\n") == [None, Problem(["A.", "B."], "C.", 2, "True")]


def test_a_line_break_in_a_cell_shifts_nothing(read):
    rows = [["Ann\nleft.", "Bo\n\nsat."], [], ["A b.", "", "C d."]]
    assert read(saved(rows)) == [Problem(["Ann\nleft."], "Bo\n\nsat.", 1), None, Problem(["A b."], "C d.", 6)]


@pytest.mark.parametrize("lengths", [(2, 2), (3, 2, 4), (4, 2)])
def test_a_spreadsheets_padding_is_passed_over(read, lengths):
    rows = [["A.", "B.", "C.", "D."][:length] for length in lengths]
    assert texts(read(saved([*row, "", ""][:4] for row in rows))) == [(row[:-1], row[-1]) for row in rows]


def test_stray_quotation_marks_join_no_rows(read):
    rows = [('"Hello, he said.', "He spoke."), ("She left.", '"She went.'), ("It is long.", 'It is 15"')]
    assert texts(read(typed(rows))) == [([premise], hypothesis) for premise, hypothesis in rows]


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("A b.\tC d.\t\n", 1, "the hypothesis is empty"),
        ("A b.\tC d.\tE f.\nA b.\tC d.\t\tneutral\n", 2, "the hypothesis is empty"),
        ("A b.\tC d.\t\nA b.\tC d.\tE f.\n", 1, "the hypothesis is empty"),
        ("A.\t\t\tD.\nA.\tB.\t\t\n", 2, "the hypothesis is empty"),
        ("premise,hypothesis,label\nAnn sang.,Ann left, and sat.,\n", 2, "4 cells, and the header 3"),
        ("A b.\t\tneutral\n", 1, "the hypothesis is empty"),
        ("A b.\tneutral\n", 1, "expected one or more premises"),
        ("A b.\tC d.\tnot sure\n", 1, "'not sure' could be a label"),
        ("A b.\tC d.\tforward\n", 1, "'forward' could be a label"),
        ("premise1\tpremise2\thypothesis\nA.\tB.\n", 2, "the hypothesis is empty"),
        ("Set one\tSet two\npremise\thypothesis\n", 2, "this header must come before"),
        ("premise\tgoal\nA.\tB.\n", 1, "--hypothesis-field from 'premise', 'goal'"),
        ("premise,hypothesis,label\nAnn sang, and left.,Ann left.,\n", 2, "4 cells, and the header 3"),
        ('{"premise": "A.", "hypothesis": null}', 1, "the hypothesis is empty"),
        ('{"premise": {}, "hypothesis": "B."}', 1, "'premise' must be a string"),
        ('{"given": "A.", "hypothesis": "B."}', 1, "--premise-field from 'given'"),
        ('[\n{"premise": "A.", "hypothesis": "B."}]', 1, "JSON object on each line"),
    ],
)
def test_what_is_ambiguous_is_refused_with_its_line(read, content, line, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        read(content)
    assert refusal.value.line == line

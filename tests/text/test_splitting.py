"""The embedded splitter, on sentences of the kinds that it was trained to handle. `|` marks each end."""

from pathlib import Path

import pytest

from ccgpipe import ModelError
from ccgpipe.pipeline.model import Model
from ccgpipe.storage.arrays import save_stage
from ccgpipe.text.layout import Line, passages
from ccgpipe.text.reading import sentences_in
from ccgpipe.text.splitter import Splitter

SPLITTER = Model().splitter

LOST_SPACES = [
    "The kettle boiled.|Nobody moved.",
    "Who left the gate open?|The sheep are out!|Go and fetch them.",
    'He described it as "hopeless".|Everyone agreed.',
    'She said "wait here."|Then she ran.',
    "The fee is small (two pounds).|Members pay less.",
    "The bridge opened in 1932.|Traffic doubled.",
    "I rang Tom.|He was out.",
    "The ferry sailed to Spain.|France was shut.",
    "The medal went to Susan.|Peter came last.",
    "We heard that John.Smith has left.",
    "His login is John.Smith on both machines.",
    "we missed the bus.|we took a taxi.",
    "Open report.txt or visit Example.com for more.",
    "Call String.Format with two arguments.",
    "Ask Mr.Jones about the U.S.A. and St.Louis.",
    "She has a Ph.D. in physics and uses ASP.NET at Yahoo! every day.",
]
LETTERS = [
    "We need a plan B. |Nobody has one.",
    "The seats are in row F. |Ushers will show you.",
    "He was treated for hepatitis C. |Nurses visited daily.",
    "Nobody was more surprised than I. |Shall we tell them?",
    "Solve the equation for X. |Then check it.",
    "The book was written by Ursula K. Le Guin in Oregon.",
    "We spoke to J. Ramirez and T. S. Okafor about it.",
    "John F. Kennedy was president.",
    "The sample held E. coli and other germs.",
]
ABBREVIATIONS = [
    "The doors open at 7 p.m. |Tickets are sold outside.",
    "I woke at 5 a.m. |Susan was still asleep.",
    "They emigrated to the U.K. |David joined them later.",
    "He works for Acme Inc. |His wife is a pilot.",
    "Bring pens, paper, etc. |Lunch is provided.",
    "The train leaves at 6 p.m. Friday.",
    "The talk starts at 9 a.m. Eastern Time.",
    "He joined the U.S. Navy in May.",
    "She wrote to the U.S. Supreme Court about it.",
    "The U.N. Security Council met.",
    "At 5 p.m. John went home.",
    "Dr. Ames met Gen. Ruiz of Acme Corp. on Feb. 2 in the U.S. capital. |They spoke.",
    "See Fig. 3 and No. 12 on p. 40.",
    "Show the rash to your Dr. |She will know.",
    "The school is on Lakeside Dr. |You pass it daily.",
    "We went to the Dr. Who exhibition.",
    "We were taught by Dr. He in Beijing.",
    "The answer was no. |We left.",
    "They climbed Mt. Kenya with Ms. Otieno.",
    "Smith et al. (2004) disagree.",
]
QUOTATIONS = [
    '"Who is it?" she asked. |Nobody knew.',
    '"Get down!" Marta shouted. |We ducked.',
    '"Man the pumps!" the captain orders.',
    '"Is it far?" |The driver shook his head.',
    "»It is late.« |Nobody stirred.",
    "«Who knows?» |He shrugged.",
    "„Sit down.“ |They sat.",
    "The tower leans.² |Engineers worry.",
    "The tower leans.[12] |Engineers worry.",
    "The tower leans.12 |Engineers worry.",
    "We won! 🎉 |Come and see.",
    "I waited... and waited. |Nothing happened.",
    "the shop was shut. |we went home.",
    "Dogs bark . |Cats purr .",
]
LINES = [
    "The boat left the harbour early in the morning and\nsailed north. |It sank.",
    "Last week the mayor had a long talk with\nAlice Brown about the new bridge over the\nThames at Putney.",
    "My sister flew from\nParis to Rome on\nMonday.",
    "The prize was given this year to the novelist\nAnna Keller, who lives in Bern.",
    "We were told that the minister would visit New\nYork in the spring.",
    "After a long day at the office my neighbour and\nI went for a walk.",
    "The report says that in the last ten years\nEurope has grown warmer.",
    "Dogs bark\n|Cats purr\n|Birds sing",
    "the dog barks\n|the cat sleeps\n|a bird sings",
    "John likes Mary\n|Mary likes Bill",
    "apples\n|brown bread\n|milk",
    "A Short Title\n|The text starts here. |It goes on.",
    "Results\n|Most of the seedlings survived the winter, although a few were\neaten by deer.",
    "Bring these:\n|- a map\n|- some bread\n|- two hats",
    "Thanks for the notes.\n|Best wishes\n|Ann",
    "b) The buyer must keep every receipt that is listed in clause\n9. |The seller need not.",
    "The lender has sent the notice described\n      in the second schedule to each of the borrowers and their agents.",
    "THE TENANT SHALL KEEP THE PREMISES IN GOOD REPAIR AND\nSHALL NOT SUBLET THEM.",
    "The inspectors found that the number of faults had risen to\n12. |They closed the plant.",
]
NO_STOP = [
    "Thanks for your help |The form is attached.",
    "Ann Lee |03/14/2001 10:15 AM |The form is attached.",
    "The lease expires 03/14/2001 unless we renew it.",
    "Last night we watched The Third Man with Ann.",
    "I think I know what I want.",
    "Council Votes To Rebuild The Old Pier",
    "He had one rule: Never lend money.",
]
UNSTOPPED = [
    "Priya respects Tom",
    "Everyone misses Will",
    "Ann gave Mark a lift",
    "Carl believes Hope is honest",
    "Teenagers prefer The Smiths",
    "Storm closes Dover port as Kent floods",
    "Mayor Says She Will Not Run Again",
    "Bank Cuts Rates After Prices Fall",
    "Review: Tiny Phone Beats Rivals",
    "Der Lehrer gibt dem Kind Brot",
    "Pierre regarde Marie",
    "Kenji ga Yumi o mita",
    "the dog that I saw barked",
    "Doctor Who is filmed in Wales.",
    "Ships round the Cape of Good Hope were often lost.",
    "King Manuel I paid for the tower.",
    "Example.com President Ann Lee spoke.",
    "Will visits Hope",
    "3.1. Payment of the rent",
    "If You break these terms, the licence ends.",
    "4.2 The auditor signs the report.",
    "Our page at Example.org also lists prices.",
]
CLAUSES_AT_ABBREVIATIONS = [
    "The throne went to Francis I. |Nobles quickly rebelled.",
    "He fought in World War I. |Peace came too late.",
    "The play is about Henry V. |Critics loved it.",
    "The bakery is on Mill St. |Deliveries arrive at dawn.",
    "We parked in King St. |Robert paid the meter.",
    "He earned a B.A. |Teaching was his next step.",
    "My aunt has a Ph.D. |Students admire her.",
    "Carrots supply vitamin A. |Children need it.",
    "Our flight leaves from gate D. |Helen knows the way.",
    "They sat in coach H. |Simon works nearby.",
    "The hearing began at 10 a.m. |Mr. Okoye spoke first.",
    "Lunch is at 1 p.m. |Prof. Lind gives the toast.",
    "We stopped at 8 p.m. |Ms. Varga drove us home.",
    "The pool opens at 7 a.m. |Ms. Kerr checks passes.",
    "She wants a B.A. |Tuition costs a lot.",
    "At 8 p.m. Dr. Varga drove us home.",
    "She said that Mary T. Barra had resigned.",
    "When we arrived, Arthur C. Clarke was speaking.",
    "The church was built for St. Anne in 1820.",
    "We flew to Port St. Lucie last week.",
    "I think the U.S. Senate will agree.",
    "The prize went to the poet W. Auden.",
    "It was paid for by Silas B. Stone, a banker.",
    "The goal was scored by C. J. Moss in May.",
    "We drove along U.S. Route 9 all day.",
    "I saw St. Paul's Cathedral lit up.",
    "The U.K.'s economy shrank.",
    "It is a story by Philip K. Dick set on Mars.",
]
UNLISTED_ABBREVIATIONS = [
    "Give 2 supp. q.d. after meals.",
    "Add 3 tblsp. of oil and stir.",
    "The mgr. signed the agmt. on Monday.",
    "Dissolve it in conc. sulphuric acid.",
    "See Roe v. Hill, 88 Cal. Rptr. 2d 19 (Ct. App. 1999).",
    "It appeared in Phys. Lett. 42 last year.",
    "The rule is in subpara. 4 of the lease.",
    "The flat has 2 bdrm. and a garden.",
    "It is barred by Fed. R. Evid. 403 here.",
    "The notice is at 70 Fed. Reg. 1234.",
    "Ring the desk (Tel. 555 0100) first.",
    "We counted the sheep. |12 were missing.",
    "The soup was cold. |we sent it back.",
]
ASIDES = [
    'Borel Corp. ("Borel") sells pumps to Tane Co. (the "Customer").',
    "The lender is Vasco S.p.A. (“Lender”), a bank.",
    "Shares of Orbit Inc. (NYSE: ORB) fell.",
    "The owner is Kiwi Pty. (“Owner”) of Perth.",
    "Bring maps, boots, etc. |(The hut has blankets.)",
    "The cake was — who would have guessed? — a triumph.",
    "Our host - bless him! - Mr. Dunn paid.",
    "The plan—was it ever a plan?— failed.",
    "The shops (one has valet parking!) are open late.",
    "Where is it? |- Under the bed.",
    "He shouted: »Open up!« |Nothing happened.",
    'Ann asked, "Is it safe?" |Peter laughed.',
]
REVIEWS = [
    "Nice toaster.|Browns evenly.|Looks smart.",
    "Solid tripod.|Folds small.",
    "Lovely scarf.|Arrived early.|Highly recommended.",
    "Cheap drill.|Battery died in a week.",
]
INLINE_LISTS = [
    "1) Open the lid |2) Add the soap |3) Press start",
    "(a) Sign the form |(b) Post it",
    "A) Stand up |B) Sit down",
    "a) Knock |b) Come in |c) Sit down",
    "i) find a seat |ii) sit down",
    "1. Peel the pears |2. Slice them",
    "1. Peel the pears. |2. Slice them.",
    "Do this: |1) Lock the door |2) Leave the key",
    "• Free parking |• Late checkout",
    "1. Turn the dial to 2. |Wait a minute.",
    "1. Heat it at mark 2. |Add the fish.",
    "We need (a) eggs, (b) milk and (c) tea.",
    "(a) The tenant pays, subject to (b) below.",
    "1) Read the label (see note 2) Carefully",
]
CASES = [
    *(LOST_SPACES + LETTERS + ABBREVIATIONS + QUOTATIONS + LINES + NO_STOP + UNSTOPPED),
    *(CLAUSES_AT_ABBREVIATIONS + UNLISTED_ABBREVIATIONS + ASIDES + REVIEWS + INLINE_LISTS),
]


def marked(text, splitter=SPLITTER):
    starts = [sentence.offset for sentence in sentences_in(text, splitter=splitter)]
    return "|".join(text[start:end] for start, end in zip(starts, [*starts[1:], None], strict=True))


@pytest.mark.parametrize("case", CASES)
def test_text_splits_as_a_reader_would(case):
    assert marked(case.replace("|", "")) == case


@pytest.mark.parametrize("ending", ["\r\n", "\r", " \n"])
def test_any_line_ending_splits_alike(ending):
    for case in (lines.replace("\n", ending) for lines in LINES):
        assert marked(case.replace("|", "")) == case


def test_a_long_line_splits_as_its_parts_do():
    part = "Dr. Ames rang at noon. Was anyone in? Nobody was. "
    assert marked(part * 3000) == "|".join([marked(part)] * 3000)


def test_a_sentence_is_given_before_the_next_line_is_read():
    def lines():
        yield Line(1, 0, "Dogs bark.\n")
        raise AssertionError("read too far")

    assert next(passages(lines(), SPLITTER.is_final)).text == "Dogs bark.\n"


def test_stored_and_trained_splitters_without_weights_work(tiny_model):
    for folder in (Path(__file__).parents[1] / "models" / "format-1", tiny_model):
        for case in (LOST_SPACES[0], ABBREVIATIONS[0], LINES[1]):
            assert marked(case.replace("|", ""), Model(folder).splitter) == case


def test_a_splitter_without_weights_tokenises_but_refuses_running_text():
    assert Splitter().tokens("Dogs don't purr.") == ["Dogs", "do", "n't", "purr", "."]
    with pytest.raises(ModelError, match="no weights"):
        marked("Dogs bark. Cats purr.", Splitter())


def test_training_finds_openers_but_not_names():
    openers = Splitter.train(["It rained. Thus we stayed, and thus we read. Ann slept."] * 3).openers
    assert "Thus" in openers and "Ann" not in openers


@pytest.mark.parametrize("weights", [{}, 3, dict.fromkeys(["stop", "space", "line", "joined"], {"bias": "x"})])  # noqa: RUF024
def test_damaged_weights_are_reported(tmp_path, weights):
    save_stage(tmp_path, "splitter", {"openers": [], "lexicon": {}, "weights": weights}, {})
    with pytest.raises(ModelError, match="damaged"):
        Splitter.load(tmp_path)

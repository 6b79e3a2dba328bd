"""Each construction's tree gives CCGbank's categories and dependencies. The expected values are model-labelled."""

import pytest

from ccgpipe.support.files import packaged
from ccgpipe.treebank.conversion.converter import convert_tree
from ccgpipe.treebank.labels import ConversionError
from ccgpipe.treebank.trees import parse_tree, read_trees

SAMPLE = {
    " ".join(word.word for word in tree.words()): tree for _, tree in read_trees(packaged("corpora") / "sample.mrg")
}
TRANSITIVE = r"(S[dcl]\NP)/NP"
ADVERB = r"(S\NP)\(S\NP)"
# A construction, how its sample sentence starts or a tree of its own, categories, and dependencies.
CASES = [
    ("object relative", "The Courier", rf"that|(NP\NP)/(S[dcl]/NP) trust|{TRANSITIVE} The|NP[nb]/N",
     "is:1:Courier is:2:journal trust:1:we trust:2:journal that:1:journal that:2:trust"),
    ("subject relative", "They hired", r"who|(NP\NP)/(S[dcl]\NP) sing|S[dcl]\NP", "hired:2:cooks sing:1:cooks"),
    ("no pronoun", "The boat we", f"built|{TRANSITIVE}", "built:1:we built:2:boat sank:1:boat"),
    ("reduced passive", "Apples grown", rf"grown|S[pss]\NP locally|{ADVERB}", "grown:1:Apples locally:2:grown"),
    ("across a clause", "We found the map", r"thought|(S[dcl]\NP)/S[dcl]", "wants:1:she wants:2:map thought:2:wants"),
    ("embedded subject", "We admire", r"thought|((S[dcl]\NP)/NP)/(S[dcl]\NP) who|(NP\NP)/(S[dcl]/NP)",
     "won:1:girl thought:1:he"),
    ("free relative", "They eat", "what|NP/(S[dcl]/NP)", "eat:2:what cooked:1:he cooked:2:what"),
    ("pied piping", "We love", r"in|(NP\NP)/NP which|((NP\NP)/S[dcl])\((NP\NP)/NP)", "works:1:she which:1:house"),
    ("auxiliaries", "Costs have", r"have|(S[dcl]\NP)/(S[pt]\NP) been|(S[pt]\NP)/(S[ng]\NP)",
     "have:1:Costs have:2:been been:2:falling falling:1:Costs"),
    ("negation", "She did not", f"not|{ADVERB}", "not:2:did did:2:stay stay:1:She"),
    ("passive", "The wall was", rf"painted|S[pss]\NP by|({ADVERB})/NP", "painted:1:wall was:2:painted by:3:children"),
    ("subject control", "We hope", r"hope|(S[dcl]\NP)/(S[to]\NP) to|(S[to]\NP)/(S[b]\NP)",
     "hope:1:We hope:2:to to:2:swim swim:1:We"),
    ("object control", "He urged", r"urged|((S[dcl]\NP)/(S[to]\NP))/NP", "urged:3:her stay:1:her"),
    ("tough movement", "That door", r"easy|(S[adj]\NP)/((S[to]\NP)/NP)", "easy:1:door open:2:door"),
    ("noun coordination", "Owls", "and|conj Owls|N", "hunt:1:Owls hunt:1:bats hunt:1:foxes"),
    ("verb phrase coordination", "Cats purr", "and|conj", "purr:1:Cats chase:1:Cats chase:2:birds"),
    ("right node raising", "Mia baked", f"baked|{TRANSITIVE} sold|{TRANSITIVE}",
     "baked:1:Mia sold:1:Tom baked:2:bread sold:2:bread"),
    ("argument clusters", "They sent", r"sent|((S[dcl]\NP)/NP)/NP",
     "sent:1:They sent:3:him sent:2:books sent:3:her sent:2:maps"),
    ("object question", "Which road", r"Which|(S[wq]/(S[q]/NP))/N did|(S[q]/(S[b]\NP))/NP",
     "Which:2:road take:1:they take:2:road"),
    ("possessive", "Tom 's", r"'s|(NP[nb]/N)\NP", "'s:1:cat 's:2:Tom slept:1:cat"),
    ("fronted quotation", "Costs fell ,", r"said|(S[dcl]\S[dcl])\NP", "said:1:fell said:2:she fell:1:Costs"),
    ("existential", "There is", r"There|NP[thr] is|(S[dcl]\NP[thr])/NP", "is:2:bridge a:1:bridge"),
    ("extraposition", "It is clear", r"It|NP[expl] is|((S[dcl]\NP[expl])/S[em])/(S[adj]\NP)", "is:2:that"),
    ("small clause", "The news", r"made|((S[dcl]\NP)/(S[adj]\NP))/NP", "made:3:them happy:1:them"),
    ("money", "The boat cost", "$|N/N[num] million|N[num]", "cost:2:$ $:1:million"),
    ("quantifier", "More than", rf"More|S[adj]\NP than|((N/N)/(N/N))\(S[adj]\NP) week|{ADVERB}", "left:1:birds"),
    ("parenthetical", "The bridge -LRB-", r"(|(NP\NP)/NP )|RRB", "(:1:bridge (:2:ruin"),
    ("apposition", "Mia , a", ",|,", "bought:1:Mia bought:1:cook"),
    ("comparative", "Tom is older", r"than|((S[adj]\NP)\(S[adj]\NP))/NP", "than:2:older than:3:Mia"),
    ("gerund subject", "Reading", r"Reading|(S[ng]\NP)/NP", "is:1:Reading"),
    ("imperative", "Please", r"Please|S/S bring|(S[b]\NP)/NP", "Please:1:bring bring:2:map"),
    ("topicalisation", "(S (NP-TPC-1 (DT This)) (NP-SBJ (PRP we)) (VP (VBP like) (NP (-NONE- *T*-1))))",
     f"like|{TRANSITIVE}", "like:2:This"),
    ("stranded preposition",
     "(NP (NP (NNS towns)) (SBAR (WHNP-1 (WDT that)) (S (NP-SBJ (PRP we)) (VP (VBP live) "
     "(PP-LOC (IN in) (NP (-NONE- *T*-1)))))))", r"live|(S[dcl]\NP)/PP in|PP/NP", "in:1:towns"),
    ("gap before an argument",
     "(NP (NP (NNS maps)) (SBAR (WHNP-1 (WDT that)) (S (NP-SBJ (PRP we)) (VP (VBD gave) (NP (-NONE- *T*-1)) "
     "(PP-DTV (TO to) (NP (NNP Tom)))))))", r"gave|((S[dcl]\NP)/PP)/NP", "gave:3:maps gave:2:to"),
    ("pied-piped noun phrase",
     "(NP (NP (NNS plans)) (SBAR (WHNP-1 (WHNP (NNS parts)) (WHPP (IN of) (WHNP (WDT which)))) "
     "(S (NP-SBJ (-NONE- *T*-1)) (VP (VBD leaked)))))", r"which|((NP\NP)/(S[dcl]\NP))\(NP/NP)",
     "of:2:plans leaked:1:parts"),
    ("unlike coordination",
     "(S (NP-SBJ (PRP It)) (VP (VBZ is) (UCP-PRD (ADJP (JJ old)) (CC and) (PP (IN in) (NP (NNS ruins))))))",
     r"is|(S[dcl]\NP)/(S[adj]\NP) in|PP/NP", "is:2:old is:2:in"),
    ("coordinated verbs", "(S (NP-SBJ (PRP We)) (VP (VBP buy) (CC and) (VBP sell) (NP (NNS maps))))",
     f"buy|{TRANSITIVE} sell|{TRANSITIVE}", "buy:2:maps sell:2:maps"),
    ("NX", "(NP (DT the) (NX (NX (JJ old) (NN map)) (CC and) (NX (NN key))))", "old|N/N key|N", "the:1:map the:1:key"),
    ("NAC", "(NP (DT the) (NAC (NNP Bank) (PP (IN of) (NP (NNP Ohio)))) (NN report))",
     r"Bank|N/N of|((N/N)\(N/N))/NP", "Bank:1:report"),
    ("hyphens", "(NP (DT a) (ADJP (RB well) (HYPH -) (VBN known)) (NN song))", "well-known|N/N", "well-known:1:song"),
    ("passive with a stranded preposition",
     "(S (NP-SBJ-1 (PRP He)) (VP (VBD was) (VP (VBN laughed) (PP-CLR (IN at) (NP (-NONE- *-1))))))",
     r"laughed|(S[pss]\NP)/(PP/NP)", "laughed:1:He at:1:He"),
    ("inverted quotation",
     "(SINV (S-TPC-1 (NP-SBJ (PRP We)) (VP (VBD won))) (, ,) (VP (VBD said) (S (-NONE- *T*-1))) (NP-SBJ (NNP Mia)))",
     r"said|(S[dcl]\S[dcl])/NP", "said:1:won said:2:Mia"),
    ("copular question, bracketed as a subject question",
     "(SBARQ (WHNP-1 (WP Who)) (SQ (NP-SBJ (-NONE- *T*-1)) (VP (VBD was) (NP-PRD (DT the) (NN cook)))))",
     r"Who|S[wq]/(S[q]/NP) was|(S[q]/NP)/NP", "was:2:cook was:1:Who"),
    ("copular question, bracketed as inverted",
     "(SBARQ (WHNP-1 (WP Who)) (SQ (VBD was) (NP-SBJ (NNP Mia)) (NP-PRD (-NONE- *T*-1))))",
     r"Who|S[wq]/(S[q]/NP) was|(S[q]/NP)/NP", "was:2:Mia was:1:Who"),
    ("subject question with an indefinite predicate",
     "(SBARQ (WHNP-1 (WP Who)) (SQ (NP-SBJ (-NONE- *T*-1)) (VP (VBD was) (NP-PRD (DT a) (NN cook)))))",
     rf"Who|S[wq]/(S[dcl]\NP) was|{TRANSITIVE}", "was:1:Who was:2:cook"),
    ("indefinite pronouns",
     "(S (NP-SBJ (NN Nobody) (RB else)) (VP (VBD ate) (NP (DT a) (JJ little) (NN something))))",
     r"Nobody|NP else|NP\NP something|N", "ate:1:Nobody"),
    ("conjunction and adverb",
     "(S (NP-SBJ (PRP We)) (VP (VP (VBD ate)) (CONJP (CC and) (RB then)) (VP (VBD slept))))",
     r"and|conj then|(S\NP)/(S\NP)", "then:2:slept slept:1:We"),
    ("subject relative with no pronoun", "(NP (NP (DT a) (NN man)) (VP (VBZ sells) (NP (NNS maps))))",
     f"sells|{TRANSITIVE}", "sells:1:man"),
    ("participle tagged as a past tense", "(NP (NP (NNS maps)) (VP (VBD sold) (NP (-NONE- *))))",
     r"sold|S[pss]\NP", "sold:1:maps"),
    ("date", "(S (NP-SBJ (PRP We)) (VP (VBD left) (NP-TMP (NNP May) (CD 5))))",
     f"May|({ADVERB})/N[num] 5|N[num]", "May:2:left May:3:5"),
    ("such as", "(NP (NP (NNS birds)) (PP (IN such) (IN as) (NP (NNS owls))))",
     r"such|(NP\NP)/(NP\NP) as|(NP\NP)/NP", "as:1:birds"),
    ("result clause",
     "(S (NP-SBJ (PRP He)) (VP (VBZ is) (ADJP-PRD (RB too) (JJ old) (S (NP-SBJ (-NONE- *)) "
     "(VP (TO to) (VP (VB ski)))))))", r"too|((S[adj]\NP)/(S[to]\NP))/(S[adj]\NP)", "old:1:He ski:1:He"),
    ("question after a preposition",
     "(PP (IN about) (SBAR-NOM (WHADVP (WRB how)) (S (NP-SBJ (PRP we)) (VP (VBD won)))))",
     "about|PP/S[qem] how|S[qem]/S[dcl]", "how:1:won"),
]  # fmt: skip


@pytest.mark.parametrize(("source", "categories", "dependencies"), [c[1:] for c in CASES], ids=[c[0] for c in CASES])
def test_construction(source, categories, dependencies):
    is_tree = source.startswith("(")
    tree = parse_tree(source) if is_tree else next(t for text, t in SAMPLE.items() if text.startswith(source))
    [parse] = convert_tree(tree)
    words = parse.words
    assert set(categories.split()) <= {f"{w}|{c}" for w, c in zip(words, parse.categories, strict=True)}
    assert set(dependencies.split()) <= {f"{words[d.head]}:{d.slot}:{words[d.argument]}" for d in parse.dependencies}


def test_every_step_is_a_rule_of_the_grammar():
    for tree in SAMPLE.values():
        [parse] = convert_tree(tree)
        assert parse.grammar.is_root(parse.category)
        assert all(parse.grammar.identify(s.category, *s.children) for s in parse.steps if s.children)


def test_gapping_fails_under_its_reason():
    tree = parse_tree(
        "(S (S (NP-SBJ-1 (NNP Mia)) (VP (VBD had) (NP-2 (NN tea)))) (CC and) (S (NP-SBJ=1 (NNP Tom)) (NP=2 (NN milk))))"
    )
    with pytest.raises(ConversionError) as raised:
        convert_tree(tree)
    assert raised.value.reason == "gapping"


def test_a_tree_of_two_sentences_is_cut():
    tree = parse_tree("(UCP (S (NP-SBJ (PRP We)) (VP (VBD won))) (. !) (NP (JJ Great) (NN day)) (. .))")
    assert [parse.text for parse in convert_tree(tree)] == ["We won !", "Great day ."]

"""Null elements. Those that stand for a moved argument stay in the tree as gaps; the rest are read and dropped."""

from ccgpipe.treebank.conversion.marks import mark_after, mark_before
from ccgpipe.treebank.labels import (
    CLAUSES,
    CONJUNCTIONS,
    FINITE_VERBS,
    LOCAL_GAP,
    VERBS,
    WH_PHRASES,
    first_word,
    is_plain,
    is_verb_complement,
    last_word,
    subordinator,
    verbs_of,
)
from ccgpipe.treebank.trees import NULL_TAG, Role, Tree

_MOVED = ("*T*", "*RNR*")


def read_null_elements(tree: Tree) -> None:
    _collapse(tree)
    nodes = tree.nodes()
    traces = [node for node in nodes if node.null]
    if not traces:
        return
    parents = {child: node for node in nodes for child in node.children}
    antecedents: dict[int | None, Tree] = {node.index: node for node in nodes if node.index and node.children}
    antecedents |= {node.index: node for node in nodes if node.index and node.label in WH_PHRASES}
    for trace in traces:
        antecedent = antecedents.get(trace.binds)
        trace.index, trace.binds = trace.index if trace.label in WH_PHRASES else trace.binds, None
        if antecedent is None:
            trace.null = "*?*" if trace.null in _MOVED else trace.null
        elif trace.null == "*T*":
            _extraction(trace, antecedent, parents)
        elif trace.null == "*EXP*":
            _expletive_extraposition(parents[trace], antecedent, parents)
        elif trace.null == "*ICH*":
            _extraposition(trace, antecedent, parents)
    for index in sorted({trace.index or 0 for trace in traces if trace.null == "*RNR*"}):
        shared = [trace for trace in traces if trace.null == "*RNR*" and trace.index == index]
        _right_node_raising(shared, antecedents[index], parents)
    for node in tree.nodes():
        if node.label == "VP":
            _passive(node)
            _embedded_subject_extraction(node)
        if node.children:
            node.children = [child for child in node.children if not child.null or _is_gap(child, node)]


def _collapse(node: Tree) -> None:
    """Collapse empty phrases.

    A phrase with no words becomes one node. Until traces are linked, `binds` holds its antecedent's index.
    """
    for child in node.children:
        if child.children:
            _collapse(child)
    if all(child.null or child.label == NULL_TAG for child in node.children):
        last = node.children[-1]
        node.null, node.binds = (last.word, last.index) if last.word else (last.null, last.binds)
        node.children = []
    else:
        node.children = [child for child in node.children if child.label != NULL_TAG]


def _in_argument_position(trace: Tree, parent: Tree) -> bool:
    if parent.label == "PP":
        return trace.label not in ("ADVP", "PP") or len(parent.children) == 2
    if parent.label == "ADJP":
        return trace.label in ("NP", "PP", "S", "SBAR") and is_plain(trace)
    if parent.label == "SBAR":
        return trace.null == "*RNR*"
    if trace.label in ("ADVP", "PP") and "PRD" not in trace.functions and trace.null == "*T*":
        return False
    return (parent.label == "VP" or parent.label in CLAUSES) and is_verb_complement(trace)


def _is_gap(trace: Tree, parent: Tree) -> bool:
    if trace.role is Role.ARGUMENT:
        return True
    if trace.label in WH_PHRASES:  # a silent relative pronoun: the step for wh-phrases takes it
        return parent.label == "SBAR"
    if trace.null not in _MOVED:
        return False
    if "SBJ" in trace.functions:
        return False
    return _in_argument_position(trace, parent)


def _is_above(ancestor: Tree, node: Tree, parents: dict[Tree, Tree]) -> bool:
    while node is not ancestor and node in parents:
        node = parents[node]
    return node is ancestor


def _extraction(trace: Tree, antecedent: Tree, parents: dict[Tree, Tree]) -> None:
    """Link a trace of extraction.

    A trace stays if a wh-phrase or a fronted object binds it. Other fronted arguments are taken leftward.
    """
    clause = parents.get(antecedent)
    if _is_above(antecedent, trace, parents):
        _reporting_parenthetical(trace, parents)
    elif clause is None or not _is_above(clause, trace, parents):
        trace.null = "*?*"
    elif antecedent.label in WH_PHRASES:
        if antecedent.null and subordinator(clause) not in ("", "for", "that"):  # a comparative
            trace.null = "*?*"
        elif trace.label == "ADVP" and first_word(antecedent).lower.startswith("where"):
            trace.label = "PP"
    elif "SBJ" in trace.functions or clause.label not in CLAUSES:
        trace.null = "*?*"
    elif _is_topic(trace, antecedent, clause, parents):
        antecedent.role = Role.TOPIC
    else:
        if _in_argument_position(trace, parents[trace]):
            antecedent.role = Role.ARGUMENT
            antecedent.add_function("TPC")
        trace.null = "*?*"


def _reporting_parenthetical(trace: Tree, parents: dict[Tree, Tree]) -> None:
    """Mark a reporting parenthetical.

    In `Prices , he said , rose`, the parenthetical lacks a clause, and its comma makes it a modifier.
    """
    clause = trace
    while clause in parents and parents[clause].label != "PRN":
        clause = parents[clause]
    is_report = clause in parents and clause.label == "S" and trace.label in ("S", "SBAR")
    if is_report and clause.with_function("SBJ") and mark_after(clause, ","):
        clause.binds = trace.index = LOCAL_GAP
    else:
        trace.null = "*?*"


def _is_topic(trace: Tree, antecedent: Tree, clause: Tree, parents: dict[Tree, Tree]) -> bool:
    is_object = antecedent.label == trace.label == "NP" and _in_argument_position(trace, parents[trace])
    return is_object and clause.label == "S"


def _extraposition(trace: Tree, moved: Tree, parents: dict[Tree, Tree]) -> None:
    """Resolve a trace of extraposition.

    An extraposed phrase is an adjunct where it stands, unless it has not left its verb's side.
    """
    if parents[trace].label != "VP" or parents.get(moved) is not parents[trace]:
        moved.add_function("ICH")


def _expletive_extraposition(subject: Tree, clause: Tree, parents: dict[Tree, Tree]) -> None:
    """Resolve extraposition with an expletive.

    `It` in `It is clear that …` is an expletive, and the clause is the verb's last argument.
    """
    if first_word(subject).lower != "it" or clause not in parents:
        return
    subject.add_function("EXPL")
    clause.functions -= {"SBJ"}
    parent = parents[clause]
    place = parent.children.index(clause)
    if parent.label == "S" and place and parent.children[place - 1].label == "VP":
        phrase = parent.children[place - 1]
        while phrase.children and phrase.children[-1].label == "VP":
            phrase = phrase.children[-1]
        if phrase.children:
            _move(clause, phrase, parents)
    if parents[clause].label in ("VP", "SQ") and parents[clause].child(*VERBS):
        clause.role = Role.ARGUMENT


def _move(node: Tree, destination: Tree, parents: dict[Tree, Tree]) -> None:
    """Move a phrase to the end of another."""
    _detach(node, parents)
    destination.children.append(node)
    parents[node] = destination


def _detach(node: Tree, parents: dict[Tree, Tree]) -> None:
    parents[node].children.remove(node)
    if not parents[node].children and parents[node] in parents:
        _detach(parents[node], parents)


def _follows(left: Tree, right: Tree) -> bool:
    word = last_word(left)
    return bool(word.word) and word.position + len(word.after) + 1 == first_word(right).position


def _right_node_raising(traces: list[Tree], shared: Tree, parents: dict[Tree, Tree]) -> None:
    """Resolve right node raising.

    A shared argument fills a gap in each conjunct. Anything else that is shared goes into the last one.
    """
    phrase = traces[0]
    while not _is_above(phrase, traces[-1], parents):
        phrase = parents[phrase]
    is_coordination = phrase.child(*CONJUNCTIONS) or any(mark_before(c, ",") for c in phrase.children[1:])
    are_arguments = all(_in_argument_position(trace, parents[trace]) for trace in traces)
    if shared in parents and not _is_above(shared, phrase, parents):
        if is_coordination and are_arguments and (parents[shared] is phrase or _follows(phrase, shared)):
            if parents[shared] is not phrase:
                _move(shared, phrase, parents)
            shared.role = Role.FILLER
            for trace in traces:
                trace.filler = shared
            return
        home = parents[traces[-1]]
        if _follows(home, shared) and not _is_above(home, shared, parents):
            shared.functions = traces[-1].functions
            _move(shared, home, parents)
    for trace in traces:
        trace.null = "*?*"


def _passive(phrase: Tree) -> None:
    """Resolve a passive's trace.

    The trace marks the verb as passive. After a preposition, it is a gap in the verb's argument.
    """
    for child in phrase.children:
        stranded = child.label == "PP" and child.children[-1].null == "*" if child.children else False
        raised = child.label == "S" and any(c.null == "*" for c in child.children)
        if stranded:
            child.role = child.children[-1].role = Role.ARGUMENT
            child.binds = child.children[-1].index = LOCAL_GAP
        if stranded or raised or child.null == "*":
            for verb in verbs_of(phrase):
                verb.add_function("PASSIVE")


def _embedded_subject_extraction(phrase: Tree) -> None:
    """Resolve the extraction of an embedded subject.

    In `who she said left`, `said` takes the verb phrase and then the missing subject.

    The missing subject of a small clause is simply the verb's object.
    """
    for child in phrase.children:
        is_bare = child.label == "SBAR" and len(child.children) == 1
        clause = child.children[0] if is_bare else child
        subject = clause.with_function("SBJ") if clause.label == "S" else None
        if subject and subject.null == "*T*" and is_verb_complement(child):
            clause.children.remove(subject)
            subject.role, subject.functions = Role.ARGUMENT, frozenset()
            is_finite = any(verb.label in FINITE_VERBS for verb in verbs_of(clause))
            phrase.replace(child, [child, subject] if is_finite else [subject, child])
            return

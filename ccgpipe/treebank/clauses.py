"""Heads and arguments of clauses, verb phrases and fragments."""

from ccgpipe.ccg.category import Category
from ccgpipe.treebank.categories import verb_form, verb_phrase_category
from ccgpipe.treebank.coordination import coordinate, coordinate_stretches
from ccgpipe.treebank.labels import (
    ADVERBIAL,
    ADVERBS,
    CLAUSES,
    CONJUNCTIONS,
    DETACHED,
    FINITE_VERBS,
    NOUNS,
    VERBS,
    WH_PHRASES,
    ConversionError,
    first_word,
    is_plain,
    is_sentence,
    is_verb_complement,
    verbs_of,
)
from ccgpipe.treebank.marks import introducer, mark_before
from ccgpipe.treebank.trees import Role, Tree

_HAVE = frozenset(["have", "has", "had", "having", "'ve", "'d"])
_DO = frozenset(["do", "does", "did"])
_BE = frozenset(["be", "is", "are", "am", "was", "were", "been", "being", "'re", "'m", "get", "got", "gets"])
_ASIDES = ADVERBS | CONJUNCTIONS | {"INTJ", "UH", "LST", "LS", "SYM", "ADVP"}
_BARE_WORDS = NOUNS | {"DT", "JJ", "CD", "FW", "PRP$", "NML"}


def clause(node: Tree) -> None:
    if node.child(*VERBS):
        _inversion(node)
        return
    if node.child(*WH_PHRASES) and node.child(*CLAUSES):
        node.label = "SBARQ"
        return
    predicate = next((c for c in node.children if c.label == "VP" and not c.role), None) or _predicative(node)
    if predicate and predicate.label == "ADJP" and node.label == "SINV" and not node.child("NP"):
        node.label = "ADJP"  # make [sure that …]
        node.children = [c for child in node.children for c in (child.children if child is predicate else [child])]
        return
    if predicate is None:
        if node.with_function("SBJ") and any(child.correlate for child in node.children):
            raise ConversionError("gapping")
        node.label = "FRAG"
        return
    subject = _subject(node, predicate)
    is_finite = predicate.label == "VP" and verb_form(predicate) in ("dcl", "b")
    if subject and not is_finite and not node.with_role(Role.ARGUMENT):
        _verbless_clause(node, subject)
        return
    predicate.role = Role.HEAD
    if node.label == "SQ" or (node.label == "SINV" and not subject):
        node.label = "S"
    if subject:
        _take_subject(node, subject, predicate)
    for child in node.children:
        if child.role is None and "PRD" in child.functions and child.label != "VP":
            child.role = Role.ARGUMENT


def _predicative(node: Tree) -> Tree | None:
    return next((c for c in node.children if "PRD" in c.functions and c.role is None and not c.null), None)


def _subject(node: Tree, predicate: Tree) -> Tree | None:
    marked = [child for child in node.children if "SBJ" in child.functions and child is not predicate]
    if marked:
        return marked[-1]
    earlier = node.children[: node.children.index(predicate)]
    phrases = [child for child in earlier if child.label == "NP" and is_plain(child) and not child.role]
    is_finite = any(verb.label in FINITE_VERBS for verb in verbs_of(predicate))
    return phrases[-1] if phrases and is_finite else None


def _take_subject(node: Tree, subject: Tree, predicate: Tree | None) -> Tree:
    subject.role = Role.ARGUMENT
    is_main_verb = not (predicate or node).child("VP")
    if first_word(subject).label == "EX":
        subject.category = Category("NP[thr]")
    elif "EXPL" in subject.functions or ("CLF" in node.functions and first_word(subject).lower == "it"):
        subject.category = Category("NP[expl]")
    elif subject.label == "S" and not subject.with_function("SBJ") and verb_form(subject) == "ng":
        subject.role = Role.HEAD
        place = node.children.index(subject)
        subject = node.group(place, place + 1, "NP", Role.ARGUMENT)
    if subject.category and not is_main_verb:
        subject.add_function("RAISED")  # an auxiliary takes any subject
    if "CLF" in node.functions and predicate:
        _cleft(predicate)
    return subject


def _cleft(phrase: Tree) -> None:
    """`It was Ann who left`: the verb takes the relative clause."""
    while inner := phrase.child("VP"):
        phrase = inner
    relative = phrase.child("SBAR")
    if relative and relative.child("WHNP") and not relative.children[0].null:
        relative.role, relative.category = Role.ARGUMENT, Category("NP\\NP")


def _verbless_clause(node: Tree, subject: Tree) -> None:
    """A small clause that nothing governs, as in a headline, is a noun phrase with a modifier."""
    node.label = "NP" if subject.label == "NP" else "FRAG"
    node.functions -= ADVERBIAL
    subject.role = Role.HEAD


def _inversion(node: Tree) -> None:
    """The verb comes first, and takes its subject and then the rest."""
    verb = node.child(*VERBS)
    assert verb
    verb.role = Role.HEAD
    later = node.children[node.children.index(verb) + 1 :]
    subject = node.with_function("SBJ")
    is_inverted = subject in later
    if not is_inverted and node.label != "SINV":
        node.label = "S"  # a subject question, or a flat clause
        stop = len(node.children)
        verb.role = None
        node.group(stop - len(later) - 1, stop, "VP")
        return
    if subject:
        subject = _take_subject(node, subject, None)
    _take_complements(node, verb)
    if node.label == "S":
        node.label = "SQ"
    # In `did she really go`, the adverb belongs to the verb phrase.
    phrase = node.child("VP")
    if subject and is_inverted and phrase and phrase in later:
        start, stop = node.children.index(subject) + 1, node.children.index(phrase) + 1
        if stop - start > 1 and all(child.role is None for child in node.children[start : stop - 1]):
            phrase.role = Role.HEAD
            node.group(start, stop, "VP", Role.ARGUMENT)


def verb_phrase(node: Tree) -> None:
    verb = node.child(*VERBS, "TO") or node.child("VP")
    if verb is None:  # a verb with the wrong tag
        verb = next((c for c in node.children if c.word and c.label not in _ASIDES), None)
    if verb is None:
        if any(child.correlate for child in node.children):
            raise ConversionError("gapping")
        node.label = "FRAG"
        return
    verb.role = Role.HEAD
    if verb.label != "VP":
        _take_complements(node, verb)


def _take_complements(node: Tree, verb: Tree) -> None:
    for child in node.children[node.children.index(verb) + 1 :]:
        if child.role is None and (child.null or is_verb_complement(child)) and not _is_particle(child):
            is_aside = child.label == "NP" and _follows_complement(child, node)
            child.role = None if is_aside else Role.ARGUMENT
            if child.label == "VP" and not child.null:
                child.category = _form_after_auxiliary(verb, child)
    split_small_clauses(node)


def _is_particle(child: Tree) -> bool:
    return child.label == "PRT" and "PRD" not in child.functions


def _follows_complement(child: Tree, node: Tree) -> bool:
    """A noun phrase that a comma or a dash sets off from an earlier complement is an afterthought."""
    has_complement = any(
        other.role is Role.ARGUMENT and "SBJ" not in other.functions
        for other in node.children[: node.children.index(child)]
    )
    return has_complement and not child.null and bool(mark_before(child, ",") or introducer(child))


def _form_after_auxiliary(auxiliary: Tree, phrase: Tree) -> Category | None:
    """The auxiliary is better evidence than the verb's tag."""
    word = first_word(auxiliary).lower
    tags = [verb.label for verb in verbs_of(phrase)][:1]
    if tags == ["TO"]:
        return None
    if auxiliary.label in ("MD", "TO") or word in _DO:
        return verb_phrase_category("b")
    if word in _HAVE and tags != ["VBG"]:
        return verb_phrase_category("pt")
    if word in _BE and tags in (["VBD"], ["VBN"], []):
        return verb_phrase_category("pss")
    if word == "'s" and tags in (["VBD"], ["VBN"]):
        return verb_phrase_category("pss" if "PASSIVE" in verbs_of(phrase)[0].functions else "pt")
    return None


def split_small_clauses(node: Tree) -> None:
    """`made [it clear]`, `for [her to go]`: the head takes the subject and the predicate one after the other."""
    for child in list(node.children):
        subject = child.with_function("SBJ") if child.label == "S" and child.role is Role.ARGUMENT else None
        predicate = child.child("VP") or _predicative(child)
        if subject is None or predicate is None or "TPC" in child.functions or "SEZ" in child.functions:
            continue
        if predicate.label == "VP" and verb_form(predicate) == "dcl":
            continue
        if node.label == "SBAR" and predicate.label == "VP" and verb_form(predicate) == "b":
            continue  # a subjunctive
        subject.role = predicate.role = Role.ARGUMENT
        subject.functions -= {"SBJ"}
        predicate.binds = predicate.binds or child.binds
        if "EXPL" in subject.functions:
            subject.category = Category("NP[expl]")
            for extraposed in child.children[child.children.index(predicate) + 1 :]:
                extraposed.role = Role.ARGUMENT if extraposed.label in ("S", "SBAR") else extraposed.role
        node.replace(child, child.children)


def argument_clusters(node: Tree) -> bool:
    """`gave [her tea] and [him coffee]`: the verb of the first conjunct is lifted out of it."""
    conjuncts = [child for child in node.children if child.label == "VP"]
    if len(conjuncts) < 2 or node.child(*VERBS, "TO") or not conjuncts[0].children:
        return False
    first, *others = conjuncts
    if any(other.null or verbs_of(other) or not any(c.correlate for c in other.children) for other in others):
        return False
    verb = first.child(*VERBS, "TO")
    if verb is None:
        raise ConversionError("gapping")
    start, stop = node.children.index(first), node.children.index(conjuncts[-1]) + 1
    shared = first.children[: max(len(first.children) - len(others[0].children), first.children.index(verb) + 1)]
    if first.child("VP"):  # an auxiliary: look for the clusters one level down
        inner = first.children[-1]
        first.children[-1] = Tree("VP", [inner, *node.children[start + 1 : stop]])
        del node.children[start + 1 : stop]
        return False
    first.children = first.children[len(shared) :]
    if not first.children:
        raise ConversionError("gapping")
    for conjunct in conjuncts:
        conjunct.label = "CLUSTER"
        for child in conjunct.children:
            child.role = Role.ARGUMENT if is_verb_complement(child) else Role.ADJUNCT
    clusters = coordinate(node, start, stop, conjuncts, "CLUSTERS")
    clusters.role = Role.CLUSTERS
    node.replace(clusters, [*shared, clusters])
    verb_phrase(node)
    return True


def fragment(node: Tree) -> None:
    """The first clause is the head, or else the first phrase that is no mere aside."""
    children = node.children
    if sum(child.label in _BARE_WORDS for child in children) > len(children) / 2:
        node.label = "NP"
        return
    predicate = node.child("VP")
    if predicate and verb_form(predicate) in ("dcl", "b") and _subject(node, predicate):
        node.label = "S"
        return
    if children[0].label in WH_PHRASES and len(children) > 1:
        node.label = "SBARQ"
        return
    weighty = [c for c in children if c.label not in _ASIDES and c.functions.isdisjoint(DETACHED) and not c.null]
    if not weighty and coordinate_stretches(node):
        return
    weighty = weighty or [c for c in children if c.label not in CONJUNCTIONS and not c.null] or children
    stop = next((place for place, child in enumerate(weighty) if place and introducer(child)), len(weighty))
    clauses = [child for child in weighty[:stop] if is_sentence(child) and is_plain(child)]
    phrases = [child for child in weighty[:stop] if child.label == "NP" and is_plain(child)]
    is_led_by_verb = weighty[0].label in ("S", "VP") and is_plain(weighty[0]) and not clauses
    phrases = [] if is_led_by_verb else phrases
    head = (clauses or phrases or weighty)[0]
    like = clauses or phrases
    if len(like) > 1:
        head = coordinate(node, children.index(like[0]), children.index(like[-1]) + 1, like)
    if head is not node:
        head.role = Role.HEAD
    _group_after_colon(node, head)


def _group_after_colon(node: Tree, head: Tree) -> None:
    """All that follows a colon or a dash is one phrase."""
    if head is node:
        return
    for place in range(node.children.index(head) + 1, len(node.children) - 1):
        if mark_before(node.children[place], ":"):
            node.group(place, len(node.children), "FRAG").add_function("PRN")
            return


def speaker_label(node: Tree) -> None:
    """`Ann : I agree` is a noun phrase, a colon and a clause, as it would be in CCGbank."""
    label = node.children[0]
    if label.label == "REF" and len(node.children) > 1 and not mark_before(node.children[1], ":"):
        label.label = "NP"
        label.add_function("VOC")
    elif label.label == "REF" and len(node.children) > 1:
        speech = node.group(1, len(node.children), node.label)
        speech.add_function("PRN")
        node.label, label.role = "FRAG", Role.HEAD

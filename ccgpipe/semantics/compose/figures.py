"""Dates, clock times, numbers and measures: each becomes one word, with its value."""

import re
from fractions import Fraction
from functools import lru_cache

from ccgpipe.semantics.compose.nodes import Node
from ccgpipe.semantics.compose.tree import Tree
from ccgpipe.semantics.drs.structure import Constant
from ccgpipe.semantics.drs.symbols import number_text, symbol
from ccgpipe.semantics.lexicon.numbers import MULTIPLIERS, clock, is_spoken_year, numeral, ordinal

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# A letter for each token: Weekday, Month, Day of the month, Year, the, of, a comma, or anything else.
_DATE = re.compile(r"(?:W,?)?(?:t?Do?M(?:,?Y)?|Mt?D(?:,?Y)?|M[o,]?Y)|W|M")
_LETTERS = {"the": "t", "of": "o", ",": ","}
_DECADE = re.compile(r"(?:(?:early|mid|late)-)?(\d{3}0)['’]?s")
_YEARS = re.compile(r"(?:1[0-9]|20)[0-9]{2}[-–](?:1[0-9]|20)?[0-9]{2}")
_ISO_DATE = re.compile(r"(\d{4})-(0[1-9]|1[0-2])-([0-3]\d)")
_UNIT_NAMES = {"$": "dollar", "us$": "dollar", "£": "pound", "#": "pound", "€": "euro", "¥": "yen", "%": "percent"}
_UNIT_NAMES |= {"per cent": "percent", "km": "kilometre", "kilometer": "kilometre", "meter": "metre", "kg": "kilogram"}
_UNIT_NAMES |= {"kilo": "kilogram", "liter": "litre", "cm": "centimetre", "centimeter": "centimetre", "lb": "pound"}
BOUNDS = ("AT_LEAST", "AT_MOST", "MORE_THAN", "LESS_THAN", "EXACTLY", "ABOUT")
_OR_SO = {"more": "AT_LEAST", "less": "AT_MOST", "few": "AT_MOST", "so": "ABOUT"}
_FIGURES, _DASHES = frozenset(["CD", "MONTH", "WEEKDAY"]), frozenset("–-—")
_ORDINALS = ("st", "nd", "rd", "th", "ST", "ND", "RD", "TH")
_SHORT_SUM = re.compile(r"([0-9.]+)(k|m|bn|tn)", re.IGNORECASE)
_MAGNITUDES = {"k": "thousand", "m": "million", "bn": "billion", "tn": "trillion"}
_LONGEST_BOUND = 3


def join_figures(tree: Tree) -> None:
    for word in [word for word in tree.words if word.lemma in ("a", "past", "to")]:
        (_read_as_one if word.lemma == "a" else _join_spoken_clock)(tree, word.tokens[0])
    figures = [word for word in tree.words if not _FIGURES.isdisjoint(word.keys) or word.form[:1].isdigit()]
    if any(word.form.istitle() and not word.keys.isdisjoint(("MONTH", "WEEKDAY")) for word in figures):
        _join_dates(tree)
    for share in [word for word in tree.at if word and "PORTION" in word.anchor.keys]:
        _join_share(tree, share)
    place = 0
    for word in figures:
        start = word.tokens[0]
        if start >= place and ("CD" in word.keys or word.form[:1].isdigit()) and _is_plain(tree, start):
            place = _join_time(tree, start) or _join_number(tree, start)
    if figures and not _DASHES.isdisjoint(tree.parse.words):
        _join_ranges(tree)


def _read_as_one(tree: Tree, place: int) -> None:
    """Make a numeral of the article in "less than a mile" and "for an hour"."""
    unit, node = tree.keys_at(place + 1), tree.at[place]
    if "UNIT" not in unit or "of" in tree.keys_at(place + 2) or not node or not _is_plain(tree, place):
        return
    before = tree.keys_at(place - 1)
    is_bounded = before & {"than", "least", "most"} and _bound_length(tree, place)
    if tree.parse.categories[place + 1].is_atom and (is_bounded or ("PERIOD" in unit and before & {"for", "last"})):
        node.anchor = tree.reader.retagged(node.anchor._replace(form="1"), "CD")
        node.mark(*[] if is_bounded else ["AT_LEAST"])  # who stayed two hours stayed for an hour
        tree.words[place] = node.anchor


def _join_spoken_clock(tree: Tree, place: int) -> None:
    """Join "ten past five" or "a quarter to nine", which may be morning or evening."""
    if "CD" not in tree.keys_at(place + 1) or not tree.keys_at(place - 1) & {"CD", "half", "quarter"}:
        return
    start = place - 1 - ("a" in tree.keys_at(place - 2))
    is_clock = "past" in tree.keys_at(place) or "quarter" in tree.keys_at(place - 1)
    if is_clock and not tree.keys_at(place + 2) & {"NOUN", "JJ", "CD"}:
        _join_span(tree, start, place + 2)


def _join_share(tree: Tree, share: Node) -> None:
    """Make one noun of "up to half" or "more than two-thirds", which is not that share."""
    start = share.start - bool(tree.keys_at(share.start - 1) & {"a", "NUMERAL", "CD"})
    length = _bound_length(tree, start) if "of" in tree.keys_at(share.end) else 0
    if length and not tree.keys_at(start - length) & {"EXACTLY", "ABOUT"}:
        words = tree.words[start - length : share.end]
        bounds = tree.reader.keys(" ".join(word.lemma for word in words[:length]), "") & set(BOUNDS)
        tree.collapse(start - length, share.end, tree.reader.phrase(words, "NN", ["SHARE", *bounds]))


def _join_ranges(tree: Tree) -> None:
    """Join two dates with a dash between."""
    for place, word in enumerate(tree.words[1:-1], 1):
        first, last = tree.at[place - 1], tree.at[place + 1]
        if word.form in _DASHES and first and last and "DATE" in first.keys & last.keys:
            _join_span(tree, first.start, last.end)


def _is_plain(tree: Tree, place: int) -> bool:
    """Whether the token is still a word of its own."""
    node = tree.at[place] if 0 <= place < len(tree.at) else None
    return node is not None and node.anchor is tree.words[place]


@lru_cache(maxsize=1 << 12)
def _letter(form: str, tag: str, lemma: str, keys: frozenset[str]) -> str:
    if form.istitle() and not tag.startswith(("VB", "MD")) and keys & {"MONTH", "WEEKDAY"}:
        return "W" if "WEEKDAY" in keys else "M"
    if tag not in ("CD", "JJ", "NN", "NNP", "RB") or not (form[0].isdigit() or form.endswith(_ORDINALS)):
        return _LETTERS.get(lemma, "-")
    if _is_year(form):
        return "Y"
    if 1 <= (int(form) if re.fullmatch(r"[0-9]{1,2}", form) else ordinal(form.lower()) or 0) <= 31:
        return "D"
    return "-"


def _is_year(form: str) -> bool:
    return len(form) == 4 and form.isascii() and form.isdecimal() and 1000 <= int(form) <= 2100


def _join_dates(tree: Tree) -> None:
    letters = "".join([_letter(word.form, word.tag, word.lemma, word.keys) for word in tree.words])
    for match in _DATE.finditer(letters):
        start, end = match.span()
        beside = tree.keys_at(start - 1) | tree.keys_at(end)
        if end - start == 1 and ("PROPER" in beside or (match[0] == "M" and _may_be_a_person(tree, start))):
            continue
        parts: dict[str, Constant] = {}
        for letter, word in zip(match[0], tree.words[start:end], strict=True):
            if letter == "W":
                parts["Weekday"] = word.lemma
            elif letter == "M":
                parts["Month"] = Fraction(_MONTHS.index(word.lemma[:3]) + 1)
            elif letter in "DY":
                parts["Day" if letter == "D" else "Year"] = Fraction(ordinal(word.form.lower()) or int(word.form))
        # "Last May" need not be the May that was mentioned before.
        start -= "DEICTIC" in tree.keys_at(start - 1)
        if not _join_date(tree, start, end, parts) and letters[start] == "t":
            _join_date(tree, start + 1, end, parts)


def _may_be_a_person(tree: Tree, place: int) -> bool:
    return "FEMALE_NAME" in tree.keys_at(place) and tree.keys_at(place - 1).isdisjoint(("IN", "TO", "DEICTIC"))


def _join_date(tree: Tree, start: int, end: int, parts: dict[str, Constant]) -> Node | None:
    order = [name for name in ("Weekday", "Day", "Month", "Year", "Decade", "Clock") if name in parts]
    texts = [_MONTHS[int(parts[name]) - 1] if name == "Month" else str(parts[name]) for name in order]
    texts = [tree.words[start].lemma] * ("DEICTIC" in tree.keys_at(start)) + texts + ["s"] * ("Decade" in parts)
    anchor = tree.reader.phrase(tree.words[start:end], "NNP", ["NAME", "DATE"], " ".join(texts))
    keys = frozenset(["*", "WORD", "NNP", "NAME", "DATE", anchor.lemma, *["WEEKDAY"] * ("Weekday" in parts)])
    return tree.collapse(start, end, anchor._replace(keys=keys, parts=tuple((name, parts[name]) for name in order)))


def _join_span(tree: Tree, start: int, end: int) -> Node | None:
    """Join a time that has no single value, such as "1914–1918" or "about 3 a.m."."""
    anchor = tree.reader.phrase(tree.words[start:end], "NNP")
    name = symbol(re.sub(r"\s*[-–—]\s*", " to ", anchor.form))
    return tree.collapse(start, end, anchor._replace(keys=frozenset(["*", "WORD", "NNP", "NAME", "DATE"]), symbol=name))


def _join_time(tree: Tree, start: int) -> int:
    """Join a clock time, a decade or a date in figures. Gives the place after it, or 0."""
    forms = [word.form.lower() for word in tree.words[start : start + 2]]
    for length in (2, 1):
        is_score = length == 1 and ":" in forms[0] and tree.keys_at(start - 1).isdisjoint(("TIME_PREPOSITION", "be"))
        if len(forms) >= length and not is_score and (time := clock(forms[:length])):
            parts: dict[str, Constant] = {"Clock": time}
            is_rough = "ABOUT" in tree.keys_at(start - 1) and tree.parse.categories[start - 1].is_modifier
            is_joined = (
                _join_span(tree, start - 1, start + length)
                if is_rough
                else _join_date(tree, start, start + length, parts)
            )
            return start + length if is_joined else 0
    if _YEARS.fullmatch(forms[0]):
        _join_span(tree, start, start + 1)
        return start + 1
    if decade := _DECADE.fullmatch(forms[0]):
        _join_date(tree, start, start + 1, {"Decade": Fraction(decade[1])})
    elif date := _ISO_DATE.fullmatch(forms[0]):
        _join_date(
            tree, start, start + 1, dict(zip(("Year", "Month", "Day"), map(Fraction, date.groups()), strict=True))
        )
    return start + 1 if decade or date else 0


def _join_number(tree: Tree, first: int) -> int:
    """Join a numeral with its bound, its currency and its unit. Gives the place after them."""
    words, last = tree.words, first + 1
    if words[first].tag != "CD" or _is_pronoun(tree, first):
        return last
    first -= words[first].lemma in MULTIPLIERS and "a" in tree.keys_at(first - 1)
    first -= words[first].lemma == "a" and "half" in tree.keys_at(first - 1)
    first -= "minus" in tree.keys_at(first - 1)
    for end in range(last + 1, min(last + 8, len(words) + 1)):
        if words[end - 1].keys.isdisjoint(("CD", "half")):
            continue
        forms = [word.form.lower() for word in words[first:end]]
        is_two_numbers = bool(tree.keys_at(end) & {"UNIT", "NOUN"}) and is_spoken_year(forms)  # twelve ten dollar bills
        if numeral(forms) is not None and not is_two_numbers:
            last = end
    number = numeral([word.form.lower() for word in words[first:last]])
    if number is not None and [word.form for word in words[last : last + 3]] == ["(", number_text(number), ")"]:
        last += 3  # "thirty (30)"
    start, end, unit, bound, least = first, last, "", "AT_LEAST" * ("AT_LEAST" in words[first].keys), None
    if "CURRENCY" in tree.keys_at(start - 1):
        start -= 1
        unit = words[start].lemma
        if short := _SHORT_SUM.fullmatch(words[first].form):  # $5m
            number = numeral([short[1], _MAGNITUDES[short[2].lower()]])
        number = -number if number is not None and _has_minus(tree, start) else number
    if _is_named_year(tree, start, end, number) and number is not None:
        _join_date(tree, start, end, {"Year": number})
        return end
    if "or" in tree.keys_at(end) and end + 1 < len(words) and words[end + 1].lemma in _OR_SO:
        bound, end = _OR_SO[words[end + 1].lemma], end + 2
    elif tree.keys_at(end) & {"to", "and", "-", "or"} and "CD" in tree.keys_at(end + 1) and _is_range(tree, start, end):
        start, number, end = start - ("between" in tree.keys_at(start - 1)), None, end + 2
        end += bool(tree.keys_at(end) & MULTIPLIERS)
    elif [word.lemma for word in words[end : end + 2]] == ["out", "of"] and "CD" in tree.keys_at(end + 2):
        least, number, end = number, None, end + 3  # a proportion
    elif "in" in tree.keys_at(end) and "top" not in tree.keys_at(start - 1) and _is_denominator(tree, end + 1, number):
        least, number, end = number, None, end + 2
    vague = " ".join(word.lemma for word in words[first:end])
    if not unit:
        unit, end = _unit(tree, end)
    before = 0 if bound else _bound_length(tree, start)
    for left, right in dict.fromkeys([(start - before, end), (start, end), (first, last)]):
        marks = ["NUMERAL", "ABOUT" if number is None else bound]
        if left < start:
            marks += tree.reader.keys(" ".join(word.lemma for word in words[left:start]), "") & set(BOUNDS)
        base = _UNIT_NAMES.get(unit, unit) if right == end else ""
        marks += ["MEASURE", *tree.reader.keys(base, "") & {"PERIOD"}] * bool(base) + ["ZERO"] * (number == 0)
        marks += ["WHOLE"] * (number is not None and number.denominator == 1 and number >= 0) + ["ONE"] * (number == 1)
        marks += ["PROPORTION"] * (least is not None and (left, right) == (first, end) and not base)
        marks += ["FRACTION"] * (number is not None and 0 < number < 1)
        value = number_text(number) if number is not None else vague
        name = " ".join(filter(None, [*(word.lemma for word in words[left:start]), bound, value, base])).lower()
        anchor = tree.reader.phrase(words[left:right], "CD", filter(None, marks), name)
        if tree.collapse(
            left, right, anchor._replace(number=least if "PROPORTION" in marks else number, base=base and symbol(base))
        ):
            return right
    return last


def _is_denominator(tree: Tree, place: int, number: Fraction | None) -> bool:
    """Whether the token is the "five" of "one in five adults", and not that of "two in five days"."""
    whole, after = tree.words[place].number if place < len(tree.words) else None, tree.keys_at(place + 1)
    is_more = whole is not None and number is not None and number < whole and not _is_year(tree.words[place].form)
    return is_more and bool(after & {"PLURAL", "JJ", "of"}) and not after & {"UNIT", "TIME"}


def _has_minus(tree: Tree, currency: int) -> bool:
    """Whether a minus touches the currency sign after it, and not the word before it: "-$200"."""
    if not currency or tree.words[currency - 1].form not in ("-", "−", "–"):
        return False
    start, end = tree.parse.word_spans[currency - 1]
    return end == tree.parse.word_spans[currency][0] and not tree.parse.text[:start][-1:].strip()


def _is_pronoun(tree: Tree, place: int) -> bool:
    """Whether it is the "one" of "a red one" or "one must"."""
    is_head = tree.parse.categories[place].is_atom and "of" not in tree.keys_at(place + 1)
    is_head = is_head and not ("in" in tree.keys_at(place + 1) and _is_denominator(tree, place + 2, Fraction(1)))
    return (
        tree.words[place].lemma == "one" and is_head and tree.keys_at(place - 1).isdisjoint(("than", "least", "most"))
    )


def _is_named_year(tree: Tree, start: int, end: int, number: Fraction | None) -> bool:
    after = tree.keys_at(end)
    is_spelt = end - start > 1 and tree.words[start].lemma in ("eighteen", "nineteen", "twenty") and number
    if not (_is_year(tree.words[start].form) and end - start == 1) and not (is_spelt and 1800 <= (number or 0) <= 2100):
        return False
    if tree.parse.categories[end - 1].is_atom or tree.parse.categories[end - 1].slash == "\\":
        return "UNIT" not in after and tree.keys_at(start - 1).isdisjoint(("NN", "be"))
    return "UNIT" not in after and (
        not after & {"PLURAL", "JJ"} or bool(tree.keys_at(start - 1) & {"the", "POS", "PRP$"})
    )


def _is_range(tree: Tree, start: int, end: int) -> bool:
    """Whether the number and the next make one vague number, as in "five to ten days"."""
    if "and" in tree.keys_at(end):
        return "between" in tree.keys_at(start - 1) and not _is_year(tree.words[end + 1].form)
    return not tree.parse.categories[end - 1].is_atom


def _unit(tree: Tree, place: int) -> tuple[str, int]:
    """The unit that begins here, and the place after it."""
    for length in (2, 1):
        words = tree.words[place : place + length]
        name = " ".join(word.lemma for word in words)
        if len(words) == length and "UNIT" in tree.reader.classes.get(name, ()):
            return name, place + length
    return "", place


def _bound_length(tree: Tree, start: int) -> int:
    """How many words before a number bound it, as "at least" does."""
    for length in range(min(_LONGEST_BOUND, start), 0, -1):
        classes = tree.reader.classes.get(" ".join(word.lemma for word in tree.words[start - length : start]), ())
        is_preposition = length == 1 and tree.parse.categories[start - 1].slash == "/"
        is_preposition = is_preposition and tree.parse.categories[start - 1].argument.name == "NP"
        if any(bound in classes for bound in BOUNDS) and not is_preposition:
            return length
    return 0

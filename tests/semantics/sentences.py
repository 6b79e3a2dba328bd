"""Sentences with their categories given, so that no test hangs on the supertagger.

A word takes its tag and category from LEXICON, or from what follows a bar: `barks|IV`.
"""

from functools import cache

import ccgpipe

_VP, _ADVERB = "S[dcl]\\NP", "(S\\NP)\\(S\\NP)"
# kind: tag, category, and the words that have it by default
LEXICON = {
    "NAME": ("NNP", "N", "Ann Bob Rex Paris"),
    "N": ("NN", "N", "dog cat book bone doctor town poodle animal"),
    "NS": ("NNS", "N", "dogs books"),
    "PRO": ("PRP", "NP", "she herself it"),
    "Q": ("NN", "NP", "nobody someone"),
    "THERE": ("EX", "NP[thr]", "there"),
    "DET": ("DT", "NP[nb]/N", "a the every no some most many"),
    "POSS": ("POS", "(NP[nb]/N)\\NP", "'s"),
    "ADJ": ("JJ", "N/N", "big small fake only"),
    "NUM": ("CD", "N/N", "two three twenty-one"),
    "PRED": ("JJ", "S[adj]\\NP", "tired"),
    "IV": ("VBD", _VP, "barked left slept lived"),
    "TV": ("VBD", f"({_VP})/NP", "saw chased bought sold"),
    "DTV": ("VBD", f"(({_VP})/NP)/NP", "gave"),
    "BARE": ("VB", "S[b]\\NP", "bark leave sleep"),
    "BARE_TV": ("VB", "(S[b]\\NP)/NP", "see chase"),
    "PASSIVE": ("VBN", "S[pss]\\NP", "seen"),
    "PASSIVE_TV": ("VBN", "(S[pss]\\NP)/NP", "given"),
    "AUX": ("VBD", f"({_VP})/(S[b]\\NP)", "did"),
    "MODAL": ("MD", f"({_VP})/(S[b]\\NP)", "can must will"),
    "INVERTED": ("VBD", "(S[q]/(S[b]\\NP))/NP", ""),
    "WAS": ("VBD", f"({_VP})/(S[pss]\\NP)", "was"),
    "IS": ("VBZ", f"({_VP})/NP", "is"),
    "IS_ADJ": ("VBZ", f"({_VP})/(S[adj]\\NP)", ""),
    "IS_THERE": ("VBZ", "(S[dcl]\\NP[thr])/NP", ""),
    "CONTROL": ("VBD", f"({_VP})/(S[to]\\NP)", "tried seemed managed failed"),
    "OBJECT_CONTROL": ("VBD", f"(({_VP})/(S[to]\\NP))/NP", "asked promised expected"),
    "ATTITUDE": ("VBD", f"({_VP})/S[dcl]", "thought knew"),
    "TO": ("TO", "(S[to]\\NP)/(S[b]\\NP)", "to"),
    "ADV": ("RB", _ADVERB, "not loudly"),
    "UP": ("RP", _ADVERB, "up"),
    "PREP": ("IN", f"({_ADVERB})/NP", "by in without"),
    "NOUN_PREP": ("IN", "(NP\\NP)/NP", ""),
    "BECAUSE": ("IN", f"({_ADVERB})/S[dcl]", "because"),
    "UNLESS": ("IN", f"({_ADVERB})/S[dcl]", "unless"),
    "IF": ("IN", "(S/S)/S[dcl]", "if"),
    "WHO": ("WP", f"(NP\\NP)/({_VP})", "who"),
    "THAT": ("WDT", "(NP\\NP)/(S[dcl]/NP)", "that"),
    "WHICH": ("WDT", "((NP\\NP)/S[dcl])\\((NP\\NP)/NP)", "which"),
    "WHAT": ("WP", "S[wq]/(S[q]/NP)", "what"),
    "HOW": ("WRB", "((S[wq]/(S[q]/NP))/N)/(NP/N)", "how"),
    "CONJ": ("CC", "conj", "and or"),
    "COMMA": (",", ",", ","),
}
_pipeline = cache(lambda **options: ccgpipe.load(seen_rules=False, **options))


def parser_for(lexicon):
    kinds = {word: kind for kind, (_, _, words) in lexicon.items() for word in words.split()}

    def parse(text, **options):
        words = [token.partition("|") for token in text.split()]
        return _pipeline(**options).parse([(word, *lexicon[kind or kinds[word]][:2]) for word, _, kind in words])

    return parse


parsed = parser_for(LEXICON)

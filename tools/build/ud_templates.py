"""The features of the UD networks, in the notation of ccgpipe.ud.features. A stored model keeps its own copy."""

ARC_WORDS = """
word lemma pos+piece category shape suffix2 prev.word next.word prev.pos next.pos prev.prev.pos next.next.pos
prev.category next.category attachment phrase changed head.pos+side head.category+side head.phrase head.attachment
marker.word auxiliary.word conjunction.word wh.word start.word start.prev.word end.next.word first.pos last.phrase
subject.pos size+distance prev.shape+next.shape elder.phrase younger.phrase
"""

ARC_PAIRS = """
||distance ||path ||step ||between
pos|pos|side kind|kind|path kind|kind|distance phrase||path |phrase|path category||path |category|path
attachment||path |attachment|path phrase|phrase|heads marker.word|pos|side shape|shape|side
piece|piece|distance kind+start.prev.kind|kind+start.prev.kind|side
"""

LABELS = """
word lemma prefix suffix2 suffix3 suffix4 shape shape+prev.kind+pos pos+piece category attachment+agrees phrase changed
prev.word next.word prev.pos next.pos prev.prev.pos next.next.pos prev.category next.category prev.shape next.shape
distance size pos+head.pos+side head.lemma head.pos+side head.category+side head.phrase head.attachment head.shape
head.changed head.head.pos+head.side head.head.lemma guide.category+agrees
marker.word marker.category auxiliary.word auxiliary.category conjunction.word wh.word determiner.word
subject.pos subject.word+kind object.pos first.pos first.category last.phrase last.pos
inner_left.pos inner_right.category
start.word start.prev.word end.next.word elder.pos+elder.side elder.phrase younger.pos+younger.side younger.phrase
head.marker.word head.auxiliary.lemma+head.pos head.subject.pos+kind head.subject.word+kind head.object.pos+side
head.determiner.word head.conjunction.word head.wh.word head.last.phrase head.first.category
"""

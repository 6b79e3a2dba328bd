"""Training a transformer supertagger, and the parser that weighs its scores."""

from ccgpipe.ccg.punctuation import reattach_marks
from ccgpipe.result.parse import Parse
from ccgpipe.tagging.transformer.training import TreeExample


def tree_example(parse: Parse) -> TreeExample:
    """With punctuation where the parser puts it."""
    heads, spans = list(range(len(parse.words))), []
    for node in reattach_marks(parse.tree, parse.grammar).postorder():
        if len(node.children) == 2:
            heads[node.children[1 - node.step.head].head] = node.head
            spans.append((node.start, node.end - 1))
    return TreeExample(list(parse.words), list(parse.pos), [each.text for each in parse.categories], heads, spans)

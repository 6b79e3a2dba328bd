import lzma

import pytest

from tools.data.ud import read_conllu, starts_document, starts_paragraph

TEXT = """\
# newdoc id = a
# text = Don't = stop
1-2\tDon't\t_\t_\t_\t_\t_\t_\t_\t_
1\tDo\tdo\tAUX\tVB\t_\t3\taux\t_\t_
2\tn't\tnot\tPART\tRB\t_\t3\tadvmod\t_\t_
3\tstop\tstop\tVERB\tVB\t_\t0\troot\t_\t_
3.1\tstop\tstop\tVERB\tVB\t_\t_\t_\t3:conj\t_

# newpar_block = p
1\t_\t_\tSYM\tNFP\t_\t0\troot\t_\t_

# newpar
1\t#\t#\tSYM\tNN\t_\t0\troot\t_\t_
"""


@pytest.mark.parametrize(("name", "encode"), [("a.conllu", bytes), ("a.conllu.xz", lzma.compress)])
def test_words_and_boundaries_are_read(tmp_path, name, encode):
    (tmp_path / name).write_bytes(encode(TEXT.encode()))
    sentences = list(read_conllu([tmp_path / name]))
    assert [[word["form"] for word in sentence] for sentence in sentences] == [["Do", "n't", "stop"], ["_"], ["#"]]
    assert sentences[0].metadata["text"] == "Don't = stop"
    assert list(map(starts_document, sentences)) == [True, False, False]
    assert list(map(starts_paragraph, sentences)) == [True, False, True]

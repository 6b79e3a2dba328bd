import codecs
import io
import os
import sys

import pytest

from ccgpipe import InputError
from ccgpipe.support.files import numbered_lines, output_file, output_folder, read_lines

MARKS = {
    "utf-8": codecs.BOM_UTF8,
    "utf-16-le": codecs.BOM_UTF16_LE,
    "utf-16-be": codecs.BOM_UTF16_BE,
}


@pytest.mark.parametrize("encoding", MARKS)
def test_a_byte_order_mark_names_the_encoding(tmp_path, encoding):
    (tmp_path / "saved").write_bytes(MARKS[encoding] + "Café 🎈\r\nopen\r\n".encode(encoding))
    assert list(read_lines(tmp_path / "saved")) == [(1, "Café 🎈\r\n"), (2, "open\r\n")]


@pytest.mark.parametrize("content", ["open".encode("utf-16-le"), "open".encode("utf-16")[:-1], b"a\0binary"])
def test_what_no_mark_explains_is_refused(tmp_path, content):
    (tmp_path / "saved").write_bytes(content)
    with pytest.raises(InputError, match="--encoding"):
        list(read_lines(tmp_path / "saved"))


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r", "\r\r\n", "\r\r\r\n"])
def test_each_ending_is_one_ending(ending):
    lines = [line + ending for line in ("a", "b", "", "", "c")]
    assert list(numbered_lines(io.StringIO("".join(lines), newline=""))) == list(enumerate(lines, 1))


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="needs /dev/fd")
def test_a_named_descriptor_is_written_where_it_stands(tmp_path):
    (tmp_path / "log").write_text("earlier\n")
    with open(tmp_path / "log", "a") as log:
        (tmp_path / "link").symlink_to(f"/dev/fd/{log.fileno()}")
        for name in (f"/dev/fd/{log.fileno()}", tmp_path / "link"):
            with output_file(name) as stream:
                stream.write("more\n")
        with pytest.raises(InputError, match="its own input"), output_file(name, [tmp_path / "log"]):
            pass
        log.write("later\n")
    assert (tmp_path / "log").read_text() == "earlier\nmore\nmore\nlater\n"


@pytest.mark.parametrize("from_stream", [False, True])
def test_standard_output_may_not_be_an_input(tmp_path, monkeypatch, from_stream):
    with open(tmp_path / "both", "a") as appending, open(tmp_path / "both") as reading:
        monkeypatch.setattr(sys, "stdout", appending)
        monkeypatch.setattr(sys, "stdin", reading)
        with pytest.raises(InputError, match=r"standard output: .* its own input"):
            output_file(None, ["-" if from_stream else tmp_path / "both"]).__enter__()


def test_an_interrupt_between_the_renames_keeps_the_old_folder(tmp_path, monkeypatch):
    def rename_then_stop(path, target):
        os.rename(path, target)
        if target.name.endswith(".previous"):
            raise KeyboardInterrupt

    (tmp_path / "model").mkdir()
    (tmp_path / "model/old").touch()
    monkeypatch.setattr(type(tmp_path), "rename", rename_then_stop)
    with pytest.raises(KeyboardInterrupt), output_folder(tmp_path / "model"):
        pass
    assert [path.name for path in tmp_path.rglob("*")] == ["model", "old"]


def test_an_output_may_have_the_longest_of_names(tmp_path):
    for text in ("old", "new"):
        with output_file(tmp_path / ("f" * 255)) as stream, output_folder(tmp_path / ("d" * 255)) as folder:
            stream.write(text)
            (folder / text).touch()
    assert (tmp_path / ("f" * 255)).read_text() == "new" and os.listdir(tmp_path / ("d" * 255)) == ["new"]

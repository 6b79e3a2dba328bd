import hashlib
import lzma
import re
import threading
import zipfile
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from ccgpipe import CcgpipeError
from ccgpipe.treebank.corpora.catalogue import Corpus, CorpusFile, Join, catalogue, corpus_files, find_corpus
from ccgpipe.treebank.corpora.download import download
from tests.conftest import needs_data
from tools.data.open_data import entity_examples
from tools.data.ud import read_conllu

TREE = b"(NP (NN tea))"
TEA, CAFE = (f"# newdoc id = {word}\n1\t{word}\t_\tNOUN\tNN\t_\t0\troot\t_\t_\n\n".encode() for word in ("tea", "café"))


class Site:
    """A folder that is served on this machine, and the paths that were asked for."""

    def __init__(self, folder):
        self.folder, self.url, self.requests = folder, "", []

    def put(self, path, content):
        (self.folder / path).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / path).write_bytes(content)


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("CCGPIPE_DATA", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture
def site(tmp_path, monkeypatch, data):
    site = Site(tmp_path / "site")

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            site.requests.append(self.path)

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=site.folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        site.url = f"http://127.0.0.1:{server.server_port}/"
        yield site
        server.shutdown()


def entry(file, content, path="-", join=None):
    return CorpusFile(file, "train", path, hashlib.sha256(content).hexdigest(), join)


def toy(*files, source=""):
    return Corpus("toy", "Toy", "none", "nobody", True, files, source)


@pytest.fixture
def plain(site):
    site.put("a.mrg", TREE)
    return toy(entry("toy/a.mrg", TREE, "a.mrg"), source=site.url)


@pytest.fixture
def joined(site):
    for name, content in {"tea": TEA, "café 2": CAFE, "held out": TEA}.items():
        site.put(f"dep/{name}.conllu", content)
    return toy(entry("toy/a.conllu.xz", TEA + CAFE, join=Join(f"{site.url}dep/", ["tea.conllu", "café 2.conllu"])))


def test_a_file_is_downloaded_once(plain, data):
    assert [download(plain), download(plain)] == [1, 0]
    assert (data / "toy/a.mrg").read_bytes() == TREE


def test_a_file_with_the_wrong_checksum_is_not_kept(plain, site, data):
    site.put("a.mrg", b"(NP (NN coffee))")
    with pytest.raises(CcgpipeError, match=r"cannot download toy/a\.mrg .* SHA-256"):
        download(plain)
    assert not data.exists()


def test_an_archive_is_fetched_once_for_all_its_files(site, data):
    site.folder.mkdir()
    with zipfile.ZipFile(site.folder / "all.zip", "w") as archive:
        archive.writestr("in/a", TEA)
        archive.writestr("in/b", CAFE)
    download(toy(entry("toy/a", TEA, "in/a"), entry("toy/b", CAFE, "in/b"), source=f"{site.url}all.zip"))
    assert [(data / "toy" / name).read_bytes() for name in "ab"] == [TEA, CAFE] and site.requests == ["/all.zip"]


def test_only_the_listed_documents_are_fetched_and_they_are_joined_in_order(joined, site, data):
    assert [download(joined), download(joined)] == [1, 0]
    assert [sentence[0]["form"] for sentence in read_conllu([data / "toy/a.conllu.xz"])] == ["tea", "café"]
    assert site.requests == ["/dep/tea.conllu", "/dep/caf%C3%A9%202.conllu"]


@pytest.mark.parametrize("ending", ["", "\n", "\n\n", "\n\n\n"])
def test_gmb_is_joined_from_its_archive(site, data, ending):
    def tags(*names):
        return "\n\n".join(f"{name}\tNNP\tN\t{name}\tI-LOC\n.\t.\t.\t.\tO" for name in names)

    documents = {"p04/d0686": ["Bern"], "p03/d0686": ["Ulm"], "p00/d0030": ["Oslo", "Graz"], "p00/d0007": ["Pisa"]}
    site.folder.mkdir()
    with zipfile.ZipFile(site.folder / "gmb.zip", "w") as archive:
        for folder, names in documents.items():
            archive.writestr(f"gmb-1.0.0/data/{folder}/en.tags", tags(*names) + ending)
            archive.writestr(f"gmb-1.0.0/data/{folder}/en.raw", " ".join(names))
    kept = ["Pisa", "Oslo", "Graz", "Bern"]
    (real,) = find_corpus("gmb").files
    download(toy(entry(real.file, f"{tags(*kept)}\n\n".encode(), join=replace(real.join, source=f"{site.url}gmb.zip"))))
    assert [(example.words[0], example.tags[0]) for example in entity_examples(corpus_files("gmb"))] == [
        (name, "B-LOC") for name in kept
    ]


def test_a_file_from_another_compressor_is_intact_and_may_be_mirrored(joined, site, data):
    stored = lzma.compress(TEA + CAFE, check=lzma.CHECK_SHA256)
    site.put("copy/toy/a.conllu.xz", stored)
    assert [download(joined, f"{site.url}copy"), download(joined)] == [1, 0]
    assert (data / "toy/a.conllu.xz").read_bytes() == stored and site.requests == ["/copy/toy/a.conllu.xz"]


@pytest.mark.parametrize("damaged", [b"", TEA + CAFE, lzma.compress(TEA + CAFE)[:-9], lzma.compress(TEA)])
def test_a_damaged_file_is_refused_from_a_mirror_and_replaced_on_disk(joined, site, data, damaged):
    site.put("toy/a.conllu.xz", damaged)
    with pytest.raises(CcgpipeError, match="cannot download"):
        download(joined, site.url)
    (data / "toy").mkdir(parents=True)
    (data / "toy/a.conllu.xz").write_bytes(damaged)
    assert download(joined) == 1
    assert [lzma.decompress(path.read_bytes()) for path in (data / "toy").iterdir()] == [TEA + CAFE]


def test_a_failed_join_names_its_cause_and_leaves_the_old_file(joined, site, data):
    (data / "toy").mkdir(parents=True)
    (data / "toy/a.conllu.xz").write_bytes(b"old")
    site.put("dep/tea.conllu", CAFE)
    with pytest.raises(CcgpipeError, match="SHA-256"):
        download(joined)
    (site.folder / "dep/tea.conllu").unlink()
    with pytest.raises(CcgpipeError, match=r"404.*dep/tea\.conllu"):
        download(joined)
    assert [path.read_bytes() for path in (data / "toy").iterdir()] == [b"old"]


def test_a_corpus_that_fails_does_not_hold_up_the_others(run, joined, site, data, monkeypatch):
    corpora = {
        "gone": toy(entry("gone/a.mrg", TREE, "gone.mrg"), source=site.url),
        "by-hand": toy(entry("by-hand/a.mrg", TREE)),
        "toy": joined,
    }
    monkeypatch.setattr("ccgpipe.treebank.corpora.catalogue.catalogue", lambda: corpora)
    code, _, messages = run("corpora", "download")
    assert code == 1 and "cannot download gone/a.mrg" in messages and "by-hand" not in messages
    assert (data / "toy/a.conllu.xz").is_file()


def test_every_file_has_one_way_to_be_made():
    for corpus in catalogue().values():
        for file in corpus.files:
            assert [bool(corpus.source and file.path != "-"), bool(file.join), bool(corpus.recipe)].count(True) == 1


def test_ud_train_is_pinned_and_takes_only_the_open_genres_of_gum():
    corpus = find_corpus("ud-train")
    assert [bool(re.search("/[0-9a-f]{40}/.*/$", source)) for source in corpus.sources] == [True, True]
    share_alike, attribution = ({name.split("_")[1] for name in file.join.documents} for file in corpus.files[1:])
    assert share_alike == {"bio", "voyage"}
    assert attribution == {"academic", "conversation", "court", "interview", "news", "speech", "textbook", "vlog"}


@needs_data
def test_the_documents_of_ud_train_are_those_that_its_joins_list():
    for file, path in zip(find_corpus("ud-train").files, corpus_files("ud-train"), strict=True):
        content = lzma.decompress(path.read_bytes())
        listed = [name.replace("/", "-").removesuffix(".conllu").removesuffix(".xml") for name in file.join.documents]
        assert re.findall("(?m)^# newdoc id = (.*)", content.decode()) == listed
        assert hashlib.sha256(content).hexdigest() == file.sha256

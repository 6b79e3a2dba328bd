"""List the open corpora, download them, and build the open CCG treebank from them.

They are kept in the folder that CCGPIPE_DATA names, or else in your cache folder.

examples:
  ccgpipe corpora
  ccgpipe corpora download masc craft
  ccgpipe corpora build --output treebank
  ccgpipe corpora build masc --as-ccgbank --output bank
"""

import argparse

from ccgpipe.cli.options import add_quiet
from ccgpipe.errors import CcgpipeError
from ccgpipe.support.progress import log


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(action=_list)
    actions = parser.add_subparsers(metavar="ACTION")
    listing = actions.add_parser("list", help="show each corpus with its licence and credit (the default)")

    download = actions.add_parser("download", help="fetch corpora and check their checksums")
    download.add_argument("names", nargs="*", metavar="NAME", help="default: all that have a download")
    download.add_argument("--mirror", metavar="URL", help="fetch from a served copy of the data folder")
    download.set_defaults(action=_download)

    build = actions.add_parser("build", help="convert downloaded trees to AUTO and PARG files, by split")
    build.add_argument("names", nargs="*", metavar="NAME", help="masc, craft or (the default) both")
    build.add_argument("--output", "-o", required=True, metavar="DIR", help="a new or empty folder")
    build.add_argument("--as-ccgbank", action="store_true", help="lay the files out as CCGbank's sections")
    build.set_defaults(action=_build)

    for action in (listing, download, build):
        add_quiet(action)


def run(arguments: argparse.Namespace) -> None:
    arguments.action(arguments)


def _list(_: argparse.Namespace) -> None:
    from ccgpipe.treebank.corpora.catalogue import catalogue, data_folder

    print(f"Data folder: {data_folder()}")
    for corpus in catalogue().values():
        present = len(corpus.files) - len(corpus.missing_files())
        print(f"\n{corpus.name}: {corpus.title}")
        print(f"  licence: {corpus.licence}" + ("" if corpus.embeddable else " (in no shipped model)"))
        print(f"  credit:  {corpus.credit}")
        print(f"  source:  {', '.join(corpus.sources) or corpus.recipe}")
        print(f"  files:   {present} of {len(corpus.files)} present")


def _download(arguments: argparse.Namespace) -> None:
    from ccgpipe.treebank.corpora.catalogue import catalogue, data_folder, find_corpus
    from ccgpipe.treebank.corpora.download import download

    available = [corpus for corpus in catalogue().values() if corpus.sources or arguments.mirror]
    failures = []
    for corpus in [find_corpus(name) for name in arguments.names] or available:
        try:
            fetched = download(corpus, arguments.mirror)
        except CcgpipeError as error:  # one source that is down should not hold up the others
            failures.append(str(error))
            continue
        folder = data_folder() / corpus.name
        log.info("%s: %d checked, %d downloaded; licence: %s", folder, len(corpus.files), fetched, corpus.licence)
    if failures:
        raise CcgpipeError("\n".join(failures))


def _build(arguments: argparse.Namespace) -> None:
    from ccgpipe.treebank.corpora.open_treebank import TREE_CORPORA, build_open_treebank

    build_open_treebank(arguments.output, arguments.names or TREE_CORPORA, arguments.as_ccgbank)

"""An encoder's tokenizer, from its files. It cuts text as the one that transformers makes for training does."""

import json
from pathlib import Path
from typing import Any

from tokenizers import Tokenizer, models, normalizers, pre_tokenizers

from ccgpipe.tagging.transformer.pieces import Marks

_BERT_MARKS = {"cls_token": "[CLS]", "sep_token": "[SEP]", "pad_token": "[PAD]", "unk_token": "[UNK]"}
_ROBERTA_MARKS = {"cls_token": "<s>", "sep_token": "</s>", "pad_token": "<pad>", "unk_token": "<unk>"}
_WORD_PIECE, _AS_STORED = ("bert", "distilbert", "electra"), ("pretrained", "tokenizersbackend", "modernbert")


def read_tokenizer(folder: Path, config: dict[str, Any]) -> tuple[Tokenizer, Marks] | None:
    """The tokenizer and its marks, or None if only transformers can read it. Its settings win over tokenizer.json."""
    settings = _settings(folder / "special_tokens_map.json") | _settings(folder / "tokenizer_config.json")
    name = settings.get("tokenizer_class") or config.get("tokenizer_class") or config["model_type"]
    kind = name.lower().replace("-", "").removesuffix("fast").removesuffix("tokenizer")
    if kind not in (*_WORD_PIECE, *_AS_STORED, "roberta", "xlmroberta") or not (tokenizer := _stored(folder, kind)):
        return None
    if kind in _WORD_PIECE:
        tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
        tokenizer.normalizer = normalizers.BertNormalizer(
            handle_chinese_chars=settings.get("tokenize_chinese_chars", True),
            strip_accents=settings.get("strip_accents"),
            lowercase=settings.get("do_lower_case", True),
        )
    elif kind == "roberta":
        tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=settings.get("add_prefix_space", False))
    elif kind == "xlmroberta":
        spaces = pre_tokenizers.Metaspace(
            prepend_scheme="always" if settings.get("add_prefix_space", True) else "never"
        )
        tokenizer.pre_tokenizer = pre_tokenizers.Sequence([pre_tokenizers.WhitespaceSplit(), spaces])
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True
    defaults = _ROBERTA_MARKS if kind.endswith("roberta") else _BERT_MARKS
    marks = [settings.get(role) or default for role, default in defaults.items()]
    numbers: list[Any] = [tokenizer.token_to_id(mark if isinstance(mark, str) else mark["content"]) for mark in marks]
    return None if None in numbers else (tokenizer, Marks(*numbers))


def _settings(path: Path) -> dict[str, Any]:
    return json.loads(path.read_bytes()) if path.exists() else {}


def _stored(folder: Path, kind: str) -> Tokenizer | None:
    if (folder / "tokenizer.json").exists():
        return Tokenizer.from_file(str(folder / "tokenizer.json"))
    if (folder / "added_tokens.json").exists() or any(folder.glob("*.model")):
        return None
    if kind in _WORD_PIECE and (folder / "vocab.txt").exists():
        return Tokenizer(models.WordPiece.from_file(str(folder / "vocab.txt")))
    if kind == "roberta" and (folder / "vocab.json").exists():
        return Tokenizer(models.BPE.from_file(str(folder / "vocab.json"), str(folder / "merges.txt")))
    raise FileNotFoundError("it lacks its tokenizer files")

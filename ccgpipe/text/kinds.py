"""The kinds of input, apart from their readers so that `--help` loads nothing else."""

INPUT_KINDS = ("text", "lines", "tokens", "pos", "supertags")
PLAIN_KINDS = ("text", "lines", "tokens")  # any file can be read as one of these
RECORD_KINDS = ("jsonl", "csv", "tsv")
LAYOUTS = ("pipes", "columns", "conllu")  # of tagged files

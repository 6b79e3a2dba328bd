"""The kinds of input, apart from their readers so that `--help` loads nothing else."""

INPUT_KINDS = ("text", "lines", "tokens", "pos", "supertags")
LAYOUTS = ("pipes", "columns", "conllu")  # of tagged files

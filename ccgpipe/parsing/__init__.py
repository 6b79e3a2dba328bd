"""The parser: grammar tables, the chart, features, forests, decoders and training."""

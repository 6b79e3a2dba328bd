"""The open corpora and CCGbank: finding, downloading and building them."""

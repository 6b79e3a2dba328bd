"""The construction bank: model-labelled derivations, generated from the frames in corpora/constructions."""

"""Training the default model's kind of network, the student, on a treebank or on a teacher's analyses."""

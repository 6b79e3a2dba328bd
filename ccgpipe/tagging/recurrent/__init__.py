"""The tagger that is a small bidirectional recurrent network."""

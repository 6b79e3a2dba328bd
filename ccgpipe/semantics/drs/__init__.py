"""Discourse representation structures: their nodes, their resolution, and their translation to logic."""

"""Packed forests and their dynamic programs. Nothing here knows the grammar."""

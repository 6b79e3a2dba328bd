"""The scores that any supertagger hands to the parser, as arrays."""

"""What any supertagger hands to the parser, as arrays."""

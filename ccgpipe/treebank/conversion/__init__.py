"""Penn-style trees to CCG derivations."""

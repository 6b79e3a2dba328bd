"""A document's DRS in the Parallel Meaning Bank's sequence notation (Bos 2023). docs/sbn.md describes it."""

"""The grammar compiled to integer tables that kernels can read."""

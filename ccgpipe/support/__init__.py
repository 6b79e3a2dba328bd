"""Files, progress bars, worker processes and MPI. Nothing here knows of language."""

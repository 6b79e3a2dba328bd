"""The supertagger of the accurate model: a pretrained transformer with low-rank adapters.

It parses on onnxruntime, in `runtime/`. `network`, `adapters`, `encoder`, `hardware` and `torch_ensemble` are the same
network in torch, which trains it, and runs it on a GPU. `settings` and `extra` need no extra's libraries.
"""

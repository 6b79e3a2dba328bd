"""The supertagger of the accurate model: a pretrained transformer with low-rank adapters.

Only `settings` and `extra` may be imported without torch.
"""

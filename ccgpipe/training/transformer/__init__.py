"""Fine-tuning a transformer supertagger."""

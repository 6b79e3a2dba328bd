"""Distillation: a student learns from the accurate model's analyses of raw text."""

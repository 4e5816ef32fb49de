"""Data files, saved models and records."""

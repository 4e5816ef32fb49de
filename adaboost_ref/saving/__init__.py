"""Saved models, and the one way to write a file."""

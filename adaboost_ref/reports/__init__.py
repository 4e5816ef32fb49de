"""A run put into words, formulas and pictures."""

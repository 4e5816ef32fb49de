"""Weak learners: given the weights, each chooses a round's classifier."""

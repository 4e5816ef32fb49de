"""The weak learners: stumps, trees and given rules."""

"""The scikit-learn-shaped classes, and the checks on what users pass to them."""

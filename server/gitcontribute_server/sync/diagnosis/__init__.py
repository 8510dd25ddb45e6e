"""Tries each kind of query on GitHub, and says whether its answer has the expected form. It stores nothing."""

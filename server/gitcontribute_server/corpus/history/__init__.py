"""The corpus over time: named snapshots, changes, pruning and erasure."""

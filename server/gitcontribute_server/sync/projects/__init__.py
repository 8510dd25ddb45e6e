"""What to read of a project: each repository has six streams, which are walked side by side and resume on their own."""

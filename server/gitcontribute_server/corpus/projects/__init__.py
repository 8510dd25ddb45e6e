"""What was read of whole repositories: the source `github_repository`."""

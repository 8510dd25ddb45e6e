"""What happens in the sandbox's repositories: threads, comments, reviews, events and commits."""

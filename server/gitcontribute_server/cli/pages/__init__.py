"""Self-contained HTML pages, for people who will not run the command."""

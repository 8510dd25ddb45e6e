"""The GitContribute server. `embedded` gives a client with no server to start."""

lazy from gitcontribute_server.runtime.embedding import embedded

__all__ = ["embedded"]

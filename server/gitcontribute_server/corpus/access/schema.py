"""Keys lie outside history: making or revoking one is no revision."""

from gitcontribute_server.corpus.tables import integers, plain_table, texts

access_keys = plain_table(
    "access_keys",
    *texts("id", "digest", "name", "role"),
    *integers("created_at"),
    *integers("revoked_at", nullable=True),
    key="id",
)
"""A revoked key's row stays, so that revoking the last one does not open the server."""

"""The table that recording keeps for erasure."""

from gitcontribute_server.corpus.tables import integers, plain_table, texts

UNKNOWN_ID = 0

viewers = plain_table("viewers", *texts("login_key"), *integers("database_id"), key="login_key database_id")
"""The owners of the tokens whose reads bear their login. It is no part of a snapshot.

Format 0001 kept a viewer's login alone, so its viewers have `UNKNOWN_ID`.
"""

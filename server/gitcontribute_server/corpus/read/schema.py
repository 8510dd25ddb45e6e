"""The table by which a read finds a snapshot from its name."""

from gitcontribute_server.corpus.tables import integers, plain_table, texts

snapshot_names = plain_table("snapshot_names", *texts("name"), *integers("number"), key="name")
"""`number` is the revision, and `name` is in lower case."""

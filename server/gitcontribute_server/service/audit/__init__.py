"""AuditActors: whether each login on a roster still names the account that it is pinned to."""

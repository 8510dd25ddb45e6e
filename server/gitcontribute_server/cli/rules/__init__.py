"""What `roll` and `inactive` share: syncing what a rule needs, and telling its result."""

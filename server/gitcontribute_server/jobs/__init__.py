"""Durable syncs of many accounts. They use `sync`, which knows nothing of them."""

"""How to ask GitHub what happened in repositories. No query here names a title, a body, a message or an address."""

"""The SQL corpus: schema, migrations, recording, reading and history. It knows no HTTP."""

"""Alembic's migrations. They import none of today's tables, as each must do the same for ever."""

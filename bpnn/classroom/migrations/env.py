"""Alembic runs this on the connection that `Store` gives it, inside that one's transaction."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], render_as_batch=True, transactional_ddl=True)
context.run_migrations()

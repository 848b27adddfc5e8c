"""The database backend that DATABASE_URL selects for PostgreSQL."""

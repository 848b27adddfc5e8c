from records.operations import modules, reading, writing  # noqa: F401

from office.operations import history, tasks  # noqa: F401

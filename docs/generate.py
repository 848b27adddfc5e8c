"""Rewrites what the docs copy from the catalogue. `make docs` runs it."""

import json
import re
from pathlib import Path

import django

DOCS = Path(__file__).parent
OPERATIONS_TABLE = re.compile(r"^\| Tool \| Route \|.*(\n\|.*)*", re.MULTILINE)


def generated_pages() -> dict[Path, str]:
    # These need Django to be set up.
    from api.catalogue import OPERATIONS
    from api.reference import operations_table
    from api.schema import openapi

    page = (DOCS / "api.md").read_text(encoding="utf-8")
    page = OPERATIONS_TABLE.sub(lambda _table: operations_table(), page)
    return {
        DOCS / "api.md": re.sub(r"(?<=An agent has )\d+", str(len(OPERATIONS)), page),
        DOCS / "openapi.json": json.dumps(openapi(), indent=1, ensure_ascii=False) + "\n",
    }


if __name__ == "__main__":
    django.setup()
    for path, text in generated_pages().items():
        path.write_text(text, encoding="utf-8")

"""What a command's peak memory gains by refusing a long file, or by exporting a full module. Linux only.

    python -m benchmarks.table_memory [RECORDS]

Target: under 100 MB each. DATABASE_URL selects PostgreSQL.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import django

TARGET = 100
FILE_BYTES = 49 * 2**20
LONG_FILES = {
    "short-rows.csv": "31/01/2027;Éloïse;12,50 €\n",
    "long-rows.csv": f"31/01/2027;{'Éloïse ' * 80};12,50 €\n",
    "lines.jsonl": '{"client": "Éloïse", "amount": "12,50 €"}\n',
}
FILL = """
from office.actors import shell_owner
from records.content import Content
from records.storing import Addition, store_records

notes = ("Réglé 12 € " * 1800 + str(number) for number in range({count}))
additions = [Addition(Content({{"amount": 12.5, "note": note}}, "", None, "")) for note in notes]
store_records(actor=shell_owner(), module="large", department="finance", additions=additions)
"""


def peak_megabytes(installation, *arguments, says: str) -> float:
    from tests.support.server import MANAGE

    command = [sys.executable, MANAGE, *map(str, arguments)]
    with subprocess.Popen(
        command, env=installation.environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        output = process.stdout.read()
        usage = os.wait4(process.pid, 0)[2]
    assert says in output, output
    return usage.ru_maxrss * 1024 / 1e6


def write_long_file(path: Path, row: str) -> None:
    """Piece by piece: a command starts with the peak of the process that launched it."""
    piece = row.encode() * 100
    with path.open("wb") as file:
        file.writelines(piece for _each in range(FILE_BYTES // len(piece)))


def measure(installation, folder: Path, records: int) -> dict[str, float]:
    installation.set_up()
    (small := folder / "small.csv").write_text("client;amount\nAna;12\n")
    usual = peak_megabytes(
        installation, "import_records", "small", small, "--department=finance", says="1 added"
    )
    peaks = {}
    for name, row in LONG_FILES.items():
        write_long_file(folder / name, row)
        peaks[f"refusing {name}"] = peak_megabytes(
            installation, "import_records", "small", folder / name, says="Split"
        )
    installation.run("shell", "-c", FILL.format(count=records))
    for name in ("large.csv", "large.xlsx", "large.jsonl"):
        peaks[f"exporting {name}"] = peak_megabytes(
            installation, "export_records", "large", folder / name, says=name
        )
    return {name: peak - usual for name, peak in peaks.items()}


def main() -> int:
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from records.models import MODULE_CAPACITY
    from tests.support.server import Installation

    with tempfile.TemporaryDirectory() as scratch:
        installation = Installation(Path(scratch, "home"))
        try:
            added = measure(
                installation, Path(scratch), int(sys.argv[1]) if sys.argv[1:] else MODULE_CAPACITY
            )
        finally:
            installation.close()
    for name, megabytes in added.items():
        print(f"{name}: {megabytes:+.0f} MB, {'met' if megabytes < TARGET else 'missed'}")
    return int(max(added.values()) >= TARGET)


if __name__ == "__main__":
    sys.exit(main())

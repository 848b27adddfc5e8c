"""Times the owner's controls on the aged company, while an agent writes.

    python -m benchmarks.erasure [SCALE]

Targets, at scale 10: an erasure's preview in under 5 s, and no write held up for over 1 s.
DATABASE_URL selects PostgreSQL.
"""

import os
import sys
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

import django

SECRET = "Tilleul-4747"
PLACES = 300
PREVIEW = "an erasure's preview"


def measure(company: Any) -> bool:
    from benchmarks.aged.company import person
    from benchmarks.measuring import print_table

    api, owner, email = company.api, company.owner, person(0)["emails"][0]
    rows = [{"data": {"door": number, "note": f"Say {SECRET}"}} for number in range(PLACES)]
    api.ok("save_records", module="doors", department="sales", rows=rows)
    [found] = api.ok("find_people", search=email)["people"]
    url = f"/admin/people/{found['id']}/"
    for name, address, expected in [
        ("the guard's scan", "/admin/guard/scan/", "A scan only finds"),
        ("the review of a person's download", f"{url}download/review/", "Download their data"),
        (PREVIEW, f"{url}erase/", email),
    ]:
        with company.timing(name):
            assert expected in owner.follow(owner.get(address)).text
    with company.timing("an erasure"):
        company.submit(
            f"{url}erase/", "This person is erased", base_version=found["version"], understood="on"
        )
    with company.timing("the search for a value"):
        company.submit("/admin/guard/purge/", f"destroyed in {PLACES} places", value=SECRET)
    with company.timing(f"its purge from {PLACES} records"):
        company.submit("/admin/guard/purge/", f"Places purged: {PLACES}.", value=SECRET, understood="on")
    assert api.ok("find_people", search=email)["total"] == 0
    assert api.ok("find_records", module="doors", search=SECRET)["total"] == 0
    timings = company.timings
    rows = [[name, f"{seconds:.1f}", f"{wait:.2f}"] for name, (seconds, wait, *_memory) in timings.items()]
    print_table("The owner's controls, in seconds.", ["Work", "Duration", "Longest write meanwhile"], rows)
    return timings[PREVIEW].seconds < 5 and all(wait < 1 for _seconds, wait, *_memory in timings.values())


def main(scale: int, folder: Path) -> bool:
    # These need Django set up.
    from benchmarks.aged.homes import copy_of_aged, count_todays_backup_as_taken
    from benchmarks.bulk_writes import Company

    installation, token = copy_of_aged(folder, scale)
    with closing(installation):
        count_todays_backup_as_taken(installation)
        return measure(Company(installation, token))


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not main(int(sys.argv[1]) if sys.argv[1:] else 10, Path(scratch)))

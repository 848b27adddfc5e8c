"""For a longer run: FUZZ_EXAMPLES=500 FUZZ_SEED=7 pytest tests/faults/test_schemathesis.py"""

import os
import subprocess
import sys

from tests.faults.audit import check_nothing_is_half_there
from tests.faults.support import send

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"


def test_building_the_schema_prints_no_warning(server):
    assert send(server, "GET", "/api/v1/openapi.json").status == 200
    assert "Route" not in server.log.read_text()


def test_generated_calls_get_no_server_error_and_no_answer_off_schema(company, server, api, tmp_path):
    # So that lists have rows to describe, and the id 1 leads somewhere.
    api.ok("create_task", department="sales", title="Count the stock")
    api.ok("propose", kind="file_change", path="rules/a.md", body="Be kind.", base_version=0, note="A rule")
    api.ok("create_record", module="0", department="sales", data={"0": 1})
    api.ok("save_person", name="Client")
    options = {
        "--header": f"Authorization: Bearer {api.token}",
        "--checks": CHECKS,
        "--phases": "fuzzing",
        "--max-examples": os.environ.get("FUZZ_EXAMPLES", "20"),
        "--seed": os.environ.get("FUZZ_SEED", "1"),
        "--generation-database": "none",
        "--suppress-health-check": "all",
        "--request-timeout": "120",
    }
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{server.url}/api/v1/openapi.json"]
    done = subprocess.run(
        [*command, *(f"{name}={value}" for name, value in options.items())],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr + server.log.read_text()
    check_nothing_is_half_there(company)

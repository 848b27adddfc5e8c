import subprocess
import sys
from pathlib import Path

EXAMPLE = Path(__file__).parents[1] / "examples" / "a_days_work.py"


def test_the_example_does_a_days_work_and_can_be_run_again(installation):
    token = installation.set_up()
    server = installation.serve()
    environment = {"CLASSEUR_URL": server.url, "CLASSEUR_TOKEN": token}
    for _ in range(2):
        done = subprocess.run([sys.executable, EXAMPLE], env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        assert "reading it again" in done.stdout
        assert "Received today: 245.8 " in done.stdout

    api = server.api(token)
    assert len(api.ok("read", path="departments/finance/journal.md")["body"].splitlines()) == 4
    assert [proposal["path"] for proposal in api.ok("list_proposals")["proposals"]] == [
        "rules/house-rules.md"
    ]
    assert api.ok("find_records", module="payments")["total"] == 3
    assert len(api.ok("list_tasks", status="done")["tasks"]) == 2

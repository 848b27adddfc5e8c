import pytest


def test_help_lists_only_classeurs_commands_and_makes_no_home(installation):
    listed = installation.run("--help").stdout
    assert "add_agent" in listed
    assert "flush" not in listed
    assert not installation.home.exists()


@pytest.mark.parametrize("name", ["DATABASE_URL", "CLASSEUR_RATE_LIMIT", "CLASSEUR_URL"])
def test_a_bad_setting_is_named_in_one_line(installation, name):
    installation.environment[name] = "nonsense"
    [line] = installation.run("serve", check=False).stderr.splitlines()
    assert line.startswith(f"{name} must")

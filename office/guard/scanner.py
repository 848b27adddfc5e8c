"""Runs the detectors over a text."""

import re

from office.guard.findings import Finding
from office.guard.policy import Policy

_TOKEN = re.compile(r"clsr_[a-z0-9]{5,8}_[A-Za-z0-9]{40}")
_KEY = re.compile(r"(?:sk_live_|ghp_|AKIA|sk-ant-)[\w-]{16,}")
_EMAIL = re.compile(r"(?<![\w.+-])[\w.+-]+@(?!example\.)[\w-]+(?:\.[\w-]+)+")


def scan(text: str, policy: Policy) -> list[Finding]:
    """Return the secrets and contacts in `text`, by line."""
    return _find(text, policy, {"classeur_token": _TOKEN, "api_key": _KEY, "email": _EMAIL})


def scan_secrets(text: str, policy: Policy) -> list[Finding]:
    """Return the secrets in `text`, by line."""
    return _find(text, policy, {"classeur_token": _TOKEN, "api_key": _KEY})


def _find(text: str, policy: Policy, patterns: dict[str, re.Pattern[str]]) -> list[Finding]:
    findings = (
        Finding(number, kind, value)
        for number, line in enumerate(text.split("\n"), 1)
        for kind, pattern in patterns.items()
        for value in pattern.findall(line)
    )
    return [finding for finding in findings if not policy.lets_through(finding)]

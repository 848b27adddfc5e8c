"""Loads the model-labelled texts in cases/. Their keys are templates, so that no file holds one."""

import json
import random
import re
import string
from pathlib import Path

from office.guard import Policy, scan

ALPHABETS = {
    "alnum": string.ascii_letters + string.digits,
    "hex": "0123456789abcdef",
    "upper": string.ascii_uppercase + "234567",
    "b64url": string.ascii_letters + string.digits + "-_",
    "digits": string.digits,
}


def fill(template, seed=0):
    """Replace {{alnum:8}} and the like with random characters, and drop {{}}."""
    chance = random.Random(f"{seed}{template}")
    filled = re.sub(
        r"\{\{(alnum|hex|upper|b64url|digits):(\d+)\}\}",
        lambda slot: "".join(chance.choices(ALPHABETS[slot[1]], k=int(slot[2]))),
        template,
    )
    return filled.replace("{{}}", "")


def load_cases(folder="cases"):
    files = sorted((Path(__file__).parent / folder).glob("*.jsonl"))
    return [json.loads(line) for file in files for line in file.read_text("utf-8").rstrip().split("\n")]


def verdict(case, seed=0):
    own = {name: frozenset(values) for name, values in case.get("own", {}).items()}
    findings = scan(fill(case["text"], seed), Policy(region=case.get("region", "FR"), **own))
    if any(finding.is_secret for finding in findings):
        return "secret"
    return "contact" if findings else "ok"

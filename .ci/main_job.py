"""The main job, through the `classeur` command on PATH, with nothing but the standard library."""

import json
import os
import secrets
import socket
import subprocess
import time
from urllib.error import HTTPError, URLError
from urllib.request import Request, urlopen


def classeur(*arguments):
    return subprocess.run(["classeur", *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def fetch(path, method="GET", body=None):
    headers = {
        "Authorization": f"Bearer {token}",
        "Content-Type": "application/json",
        "Accept": "application/json, text/event-stream",
    }
    request = Request(
        f"http://127.0.0.1:{port}{path}", body and json.dumps(body).encode(), headers, method=method
    )
    try:
        return urlopen(request, timeout=30).read().decode()
    except HTTPError as refusal:
        return refusal.read().decode()


os.environ["CLASSEUR_OWNER_PASSWORD"] = secrets.token_urlsafe()
classeur("init", "--company", "Atelier Brumelle", "--owner", "owner@example.com", "--language", "fr")
token = classeur("add_agent", "Claude").split()[-1]
with socket.create_server(("127.0.0.1", 0)) as probe:
    port = probe.getsockname()[1]
server = subprocess.Popen(["classeur", "serve", "--port", str(port)])
try:
    for _ in range(300):
        try:
            fetch("/healthz")
            break
        except URLError:
            time.sleep(0.1)
    assert "À compléter" in fetch("/api/v1/briefing")
    assert "Mot de passe" in fetch("/admin/")
    assert "--accent" in fetch("/static/office/admin.css")
    assert "tailwindcss" in fetch("/static/unfold/css/styles.css")
    assert '"deploy_site"' in fetch("/mcp", "POST", {"jsonrpc": "2.0", "id": 1, "method": "tools/list"})

    change = {"path": "rules/voice.md", "body": "Chaleureux.", "base_version": 1, "note": "Après l’entretien"}
    assert "oui du propriétaire" in fetch("/api/v1/files", "PUT", change)
    proposal = json.loads(fetch("/api/v1/proposals", "POST", {"kind": "file_change", **change}))
    classeur("decide", proposal["id"], "--yes")
    assert json.loads(fetch("/api/v1/files?path=rules/voice.md"))["body"] == "Chaleureux."
    print("The wheel does the main job.")
finally:
    server.terminate()
    server.wait()

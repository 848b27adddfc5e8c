"""The folder that holds an installation's data and its secret key."""

import secrets
import tempfile
from contextlib import suppress
from pathlib import Path


def prepare_home(path: str) -> Path:
    home = Path(path).expanduser().resolve()
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise SystemExit(f"CLASSEUR_HOME: {error}") from None
    return home


def stored_secret_key(home: Path) -> str:
    path = home / "secret_key"
    try:
        if not path.exists():
            # Linking a finished 0600 file: processes that start together agree on one whole key.
            with tempfile.NamedTemporaryFile("w", dir=home) as draft, suppress(FileExistsError):
                draft.write(secrets.token_urlsafe(64))
                draft.flush()
                path.hardlink_to(draft.name)
        return path.read_text().strip()
    except OSError as error:
        raise SystemExit(f"CLASSEUR_HOME: {error}") from None

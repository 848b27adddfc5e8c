"""The hidden file in which an export says what it wrote."""

import hashlib
import json
from dataclasses import asdict, dataclass, field

from office.models import Event

MANIFEST = ".classeur-export.json"
MANIFEST_LIMIT = 64 * 1024 * 1024
FORMAT = 1


@dataclass(frozen=True)
class Exported:
    version: int
    sha256: str
    # False where the same text was there already: that file stays the user's.
    written: bool = True


@dataclass(frozen=True)
class Manifest:
    origin: str
    files: dict[str, Exported] = field(default_factory=dict)

    def as_bytes(self) -> bytes:
        files = {path: asdict(self.files[path]) for path in sorted(self.files)}
        return json.dumps({"format": FORMAT, "origin": self.origin, "files": files}, indent=1).encode()


def parse_manifest(data: bytes) -> Manifest | None:
    try:
        document = json.loads(data)
        files = {path: Exported(**entry) for path, entry in document["files"].items()}
        return Manifest(document["origin"], files) if document["format"] == FORMAT else None
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        return None


def own_origin() -> str:
    """Tells this dossier from all others, also once restored elsewhere: the instant when it began."""
    return digest(Event.objects.earliest("id").at.isoformat().encode())[:16]


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()

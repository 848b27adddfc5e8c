"""What a deploy may hold. None of this needs a transaction, so it runs before one."""

import base64
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager

from django.utils.translation import gettext as _

from dossier import bodies
from dossier.models import Site
from dossier.paths import is_well_formed
from dossier.sites.formats import FORMATS, ending_of, format_of
from office.guard import Policy
from office.models import Actor
from office.refusals import Refusal, invalid_argument
from office.screening import company_policy, findings_in, screen
from office.text import is_storable

FILES_LIMIT = 500
SIZE_LIMIT = 32 * 1024 * 1024
TEXT_ASSET_LIMIT = 2 * 1024 * 1024
LONGEST_PATH_NAMED = 400

# Text, or the bytes of an image, a font or a PDF.
Body = str | bytes

_SITE_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,62}", re.ASCII | re.IGNORECASE)
_DATA_URL = re.compile(r"\Adata:[^,]{0,100};base64,")


def is_site_name(text: str) -> bool:
    return bool(_SITE_NAME.fullmatch(text))


def checked_name(text: str) -> str:
    if not is_site_name(text):
        message = _("Name the site with 1 to 63 letters without accents, digits and hyphens, such as “main”.")
        raise invalid_argument("site", message)
    return text.lower()


def check_paths(site: Site, written: Sequence[str], remove: Sequence[str]) -> None:
    if len(written) > FILES_LIMIT:
        message = _("A deploy takes at most %(limit)d files. Send the others in a second one.")
        raise Refusal("too_large", message % {"limit": FILES_LIMIT}, limit=FILES_LIMIT)
    seen: set[str] = set()
    for path in [*written, *dict.fromkeys(remove)]:
        with naming(path):
            _check_path(site, path)
            if path in written:
                _check_not_dossier_path(site, path)
            if path.lower() in seen:
                message = _("This path is given twice. Letter case makes no difference.")
                raise Refusal("invalid_path", message)
        seen.add(path.lower())


def checked_files(files: Mapping[str, object]) -> dict[str, Body]:
    """Each file as it will be stored. It is sent as text, as bytes or as `{"base64": …}`."""
    checked = {}
    for path, sent in files.items():
        with naming(path):
            checked[path] = _checked_body(path, _decoded(sent))
    if sum(map(len, checked.values())) > SIZE_LIMIT:
        message = _("A deploy takes at most 32 MiB. Send fewer files at a time.")
        raise Refusal("too_large", message, limit=SIZE_LIMIT)
    return checked


def screen_deploy(
    actor: Actor, site: Site, files: Mapping[str, Body], note: str, policy: Policy | None = None
) -> None:
    policy = policy or company_policy()
    screen(actor=actor, place=site.folder, parts=guarded_parts(site, files, note, policy), policy=policy)


def guarded_parts(site: Site, files: Mapping[str, Body], note: str, policy: Policy) -> dict[str, str]:
    parts = {"site": site.name, "files": "\n".join(files), "note": note}
    for place, (path, body) in enumerate(files.items()):
        if isinstance(body, str):
            parts[path if _can_be_named(path, policy) else f"files[{place}]"] = body
    return parts


@contextmanager
def naming(path: str) -> Iterator[None]:
    """Makes a refusal say which file it is about, unless the guard has something against that path."""
    try:
        yield
    except Refusal as refusal:
        if not _can_be_named(path, company_policy()):
            raise
        message = _("“%(path)s”: %(problem)s") % {"path": path, "problem": refusal.message}
        raise Refusal(refusal.code, message, **refusal.details, path=path) from None


def _can_be_named(path: str, policy: Policy) -> bool:
    return len(path) <= LONGEST_PATH_NAMED and is_storable(path) and not findings_in({"path": path}, policy)


def _check_path(site: Site, path: str) -> None:
    folders = path.split("/")[:-1]
    if not is_well_formed(f"{site.folder}/{path}") or any(ending_of(name) in FORMATS for name in folders):
        message = _(
            "Write a path inside the site, such as “images/logo.png”: letters without accents, digits "
            "and . _ - /, with no / at the start, no name that starts or ends with a dot, no folder "
            "named like a file, and at most 200 characters counting “sites/<site>/”."
        )
        raise Refusal("invalid_path", message)
    if ending_of(path) not in FORMATS:
        message = _("A site can’t hold this kind of file. The endings that it takes are: %(endings)s.")
        raise Refusal("invalid_path", message % {"endings": ", ".join(FORMATS)})


def _check_not_dossier_path(site: Site, path: str) -> None:
    """`read` gives such paths. Deployed as it is, the file would leave the page that was meant unchanged."""
    if path.lower().startswith(f"{site.folder}/"):
        message = _("Leave “%(folder)s/” out: paths start at the site’s root.")
        raise Refusal("invalid_path", message % {"folder": site.folder})


def _decoded(sent: object) -> Body:
    match sent:
        case str() | bytes():
            return sent
        case {"base64": str(encoded), **others} if not others:
            try:
                unwrapped = _DATA_URL.sub("", encoded).encode().translate(None, b" \t\r\n")
                return base64.b64decode(unwrapped, validate=True)
            except ValueError:
                raise Refusal("invalid_body", _("This is not valid base64. Encode the file again.")) from None
    message = _('Give a file as its text, or as {"base64": "…"}. To drop one, list it in “remove”.')
    raise invalid_argument("files", message)


def _checked_body(path: str, body: Body) -> Body:
    kind = format_of(path)
    if kind.is_text:
        return _checked_text(path, body)
    if isinstance(body, str):
        raise Refusal("invalid_body", _('Send an image, a font or a PDF as {"base64": "…"}, not as text.'))
    if not kind.fits(body):
        message = _("This is not really a .%(ending)s file. Give it the ending of its true format.")
        raise Refusal("invalid_body", message % {"ending": ending_of(path)})
    return body


def _checked_text(path: str, body: Body) -> str:
    try:
        text = bodies.normalised(body if isinstance(body, str) else body.decode())
    except UnicodeDecodeError:
        raise Refusal("invalid_body", _("A file with this ending must be text in UTF-8.")) from None
    if len(text) > bodies.BODY_LIMIT and format_of(path).can_be_long:
        bodies.check_storable(text)
        if (length := len(text.encode())) > TEXT_ASSET_LIMIT:
            message = _("A style sheet or a script weighs at most 2 MiB. Send its minified version.")
            raise Refusal("invalid_body", message, length=length, limit=TEXT_ASSET_LIMIT)
        return text
    bodies.check_text(text)
    if format_of(path).media_type.endswith("json"):
        bodies.checked_json(text)
    return text

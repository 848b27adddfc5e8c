"""Sending one notice, by mail or through Apprise.

Apprise is imported on first use: its plugins weigh on every worker, and many companies need none.
"""

import logging
import re
import smtplib
import ssl
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.core.mail import EmailMessage
from django.utils.translation import gettext as _

from desk.notices.models import Destination, Failure
from office.refusals import invalid_argument

APPRISE_SECONDS = 30
# These reach the server's own desktop, log, USB ports or printers, or read a key from its disk.
LOCAL_SCHEMES = {
    *("dbus", "gio", "glib", "gnome", "kde", "macosx", "qt", "windows"),
    *("syslog", "blink1", "cups", "cupss", "fcm", "vapid"),
}
FILE_OPTIONS = {"template", "keyfile", "subfile", "pgp", "pgpkey", "pgppub", "pgpprv"}

# Both quote addresses in their warnings.
for library in ("apprise", "urllib3"):
    logging.getLogger(library).addHandler(logging.NullHandler())
    logging.getLogger(library).propagate = False
# Apprise tells why a connection failed only at this level.
logging.getLogger("apprise").setLevel(logging.DEBUG)


@dataclass(frozen=True)
class Notice:
    title: str
    body: str


def send(destination: Destination, notice: Notice) -> Failure | None:
    return (_send_by_apprise if destination.service else _send_by_mail)(destination.address, notice)


def apprise_service(address: str) -> Any:
    """The plugin for this address, if it is one that Classeur may send to."""
    from apprise import Apprise
    from apprise.plugins import url_to_dict

    try:
        parts = url_to_dict(address) or {}
    except ValueError:
        parts = {}
    if parts.get("schema") in LOCAL_SCHEMES or FILE_OPTIONS.intersection(parts.get("qsd", ())):
        message = _("This address would act on the server itself or read its files. Use an online service.")
        raise invalid_argument("address", message)
    service = Apprise.instantiate(address) if parts else None
    if service is None:
        message = _("This is neither an e-mail address nor a complete Apprise address. See the examples.")
        raise invalid_argument("address", message)
    return service


def _send_by_apprise(address: str, notice: Notice) -> Failure | None:
    from apprise import Apprise, NotifyFormat

    # Saying that it is text makes Apprise escape it for the services that read HTML or Markdown.
    with Apprise(apprise_service(address), log_level=logging.DEBUG).notify(
        title=notice.title, body=notice.body, body_format=NotifyFormat.TEXT, timeout=APPRISE_SECONDS
    ) as result:
        if result:
            return None
        entries = list(result.logs())
    if any(re.match("Socket Exception: .*CERTIFICATE_VERIFY_FAILED", entry.message) for entry in entries):
        return Failure.UNTRUSTED
    answered = any(entry.level != "DEBUG" and re.search(r"error=\d{3}", entry.message) for entry in entries)
    return Failure.REFUSED if answered else Failure.UNREACHABLE


def _send_by_mail(address: str, notice: Notice) -> Failure | None:
    if not settings.EMAIL_HOST:
        return Failure.NO_MAIL_SERVER
    try:
        EmailMessage(
            notice.title, notice.body, to=[address], headers={"Auto-Submitted": "auto-generated"}
        ).send()
    except smtplib.SMTPAuthenticationError:
        return Failure.MAIL_SIGN_IN
    except (smtplib.SMTPResponseException, smtplib.SMTPRecipientsRefused):
        return Failure.REFUSED
    except ssl.SSLCertVerificationError:
        return Failure.UNTRUSTED
    # smtplib can't sign in with a password that has an accent.
    except (ssl.SSLError, smtplib.SMTPNotSupportedError, UnicodeError):
        return Failure.MAIL_SETTINGS
    except OSError:
        return Failure.UNREACHABLE
    return None

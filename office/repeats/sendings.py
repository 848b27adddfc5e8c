"""Remembers which forms were sent, for every worker and server, without keeping what they held."""

import json
from datetime import timedelta

from django.utils import timezone
from django.utils.crypto import salted_hmac

from office.repeats.models import Sending
from office.transactions import writing


def digest(purpose: str, content: object) -> bytes:
    return salted_hmac(f"repeats.{purpose}", json.dumps(content), algorithm="sha256").digest()


def find_sending(key: str) -> Sending | None:
    return Sending.objects.filter(key=key, expires_at__gt=timezone.now()).first()


def claim(key: str, *, lasting: timedelta) -> Sending | None:
    """Gives the earlier sending, or None to the one caller who is first."""
    # Read first, since the earlier one may be holding the writers' turn.
    if earlier := find_sending(key):
        return earlier
    with writing():
        if earlier := find_sending(key):
            return earlier
        Sending(key=key, expires_at=timezone.now() + lasting).save()
    return None


def keep_answer(key: str, sealed: bytes, *, answer_for: timedelta, lasting: timedelta) -> None:
    now = timezone.now()
    with writing():
        Sending.objects.filter(key=key).update(
            sealed_answer=sealed, answer_expires_at=now + answer_for, expires_at=now + lasting
        )


def release(key: str) -> None:
    with writing():
        Sending.objects.filter(key=key).delete()


def drop_old_sendings() -> None:
    now = timezone.now()
    expired = Sending.objects.filter(expires_at__lte=now)
    outdated = Sending.objects.filter(answer_expires_at__lte=now, sealed_answer__isnull=False)
    if expired.exists() or outdated.exists():
        with writing():
            expired.delete()
            outdated.update(sealed_answer=None)

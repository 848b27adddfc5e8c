"""Rate limits that hold across processes and servers."""

import hashlib
import math
import threading
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import Error as DatabaseError
from django.utils import timezone
from django.utils.translation import gettext as _

from office.models import CallCount
from office.refusals import Refusal
from office.transactions import writing

# A process takes a fiftieth of the limit at a time, so that most calls write nothing.
SHARES = 50
MOST_SHARES_KEPT = 10_000


@dataclass
class Share:
    left: int
    ends_at: datetime
    is_last: bool


_shares: dict[str, Share] = {}
_shares_lock = threading.Lock()


def throttle(caller: str, *, limit: int, seconds: int = 60) -> None:
    """Counts one call, and refuses it past `limit` in a window of `seconds`. A limit of 0 is none."""
    if not limit:
        return None
    now = timezone.now()
    with _shares_lock:
        share = _shares.get(caller)
        if share and share.ends_at > now and (share.left or share.is_last):
            return _spend(share, now)
    try:
        fresh = _take_share(caller, limit, now, now + timedelta(seconds=seconds))
    except DatabaseError:
        # A full disk must not stop reads.
        return None
    with _shares_lock:
        if len(_shares) > MOST_SHARES_KEPT:
            _shares.clear()
        if (other_threads := _shares.get(caller)) and other_threads.ends_at == fresh.ends_at:
            fresh.left += other_threads.left
        _shares[caller] = fresh
        return _spend(fresh, now)


def _spend(share: Share, now: datetime) -> None:
    if not share.left:
        wait = math.ceil((share.ends_at - now).total_seconds())
        message = _("Too many requests. Try again in %(seconds)d seconds.") % {"seconds": wait}
        raise Refusal("rate_limited", message, retry_after=wait)
    share.left -= 1


def _take_share(caller: str, limit: int, now: datetime, ends_at: datetime) -> Share:
    # Hashed, since a caller may be a visitor's address.
    key = hashlib.sha256(caller.encode()).hexdigest()
    with writing():
        CallCount.objects.filter(ends_at__lte=now).delete()
        count, _created = CallCount.objects.get_or_create(
            key=key, defaults={"granted": 0, "ends_at": ends_at}
        )
        size = max(0, min(max(1, limit // SHARES), limit - count.granted))
        count.granted += size
        count.save()
    return Share(left=size, ends_at=count.ends_at, is_last=count.granted >= limit)

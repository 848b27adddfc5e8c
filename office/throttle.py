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
from office.transactions import writing_if_free

# A process takes a fiftieth of the limit at a time, so that most calls write nothing.
SHARES = 50
MOST_SHARES_KEPT = 10_000


@dataclass
class Share:
    ends_at: datetime
    left: int = 0
    # To all processes, as far as this one knows.
    granted: int = 0
    # Taken while the count could not be written.
    owed: int = 0


_shares: dict[str, Share] = {}
_shares_lock = threading.Lock()


def throttle(caller: str, *, limit: int, seconds: int = 60) -> None:
    """Counts one call, and refuses it past `limit` in a window of `seconds`. A limit of 0 is none."""
    if not limit:
        return None
    now = timezone.now()
    with _shares_lock:
        share = _shares.get(caller)
        if share is None or share.ends_at <= now:
            if len(_shares) > MOST_SHARES_KEPT:
                _shares.clear()
            share = _shares[caller] = Share(ends_at=now + timedelta(seconds=seconds))
        if share.left or share.granted >= limit:
            return _spend(share, now)
        owed, share.owed = share.owed, 0
    try:
        size, count = _take_share(caller, limit, owed, now, now + timedelta(seconds=seconds))
    except DatabaseError:
        # Neither a full disk nor a long write may stop reads, or lift the limit: this process counts alone.
        with _shares_lock:
            size = _share_size(limit, share.granted)
            share.left += size
            share.granted += size
            share.owed += owed + size
            return _spend(share, now)
    with _shares_lock:
        share.left += size
        share.granted = max(share.granted, count.granted)
        share.ends_at = count.ends_at
        return _spend(share, now)


def _spend(share: Share, now: datetime) -> None:
    if not share.left:
        wait = math.ceil((share.ends_at - now).total_seconds())
        message = _("Too many requests. Try again in %(seconds)d seconds.") % {"seconds": wait}
        raise Refusal("rate_limited", message, retry_after=wait)
    share.left -= 1


def _share_size(limit: int, granted: int) -> int:
    return max(0, min(max(1, limit // SHARES), limit - granted))


def _take_share(
    caller: str, limit: int, owed: int, now: datetime, ends_at: datetime
) -> tuple[int, CallCount]:
    # Hashed, since a caller may be a visitor's address.
    key = hashlib.sha256(caller.encode()).hexdigest()
    with writing_if_free():
        CallCount.objects.filter(ends_at__lte=now).delete()
        count, _created = CallCount.objects.get_or_create(
            key=key, defaults={"granted": 0, "ends_at": ends_at}
        )
        size = _share_size(limit, count.granted + owed)
        count.granted += owed + size
        count.save()
    return size, count

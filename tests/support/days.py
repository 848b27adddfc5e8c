from datetime import timedelta
from zoneinfo import ZoneInfo

from django.utils import timezone


def today():
    """The test company's day. Outside a request Django gives UTC's, which lags it after midnight."""
    return timezone.localdate(timezone=ZoneInfo("Europe/Paris"))


def in_days(days):
    return (today() + timedelta(days=days)).isoformat()

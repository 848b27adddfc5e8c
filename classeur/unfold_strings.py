"""Unfold ships no French. Naming its strings here puts them in our catalogue."""

from django.utils.translation import gettext_noop

gettext_noop("Light")
gettext_noop("Dark")
gettext_noop("System")
gettext_noop("Select action")
gettext_noop("Select all rows")
gettext_noop("Select record")

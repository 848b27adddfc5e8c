from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Failure(models.TextChoices):
    """Our own words: a library's error may quote the address, which is a secret."""

    NO_MAIL_SERVER = "no_mail_server", _("This Classeur has no mail server.")
    MAIL_SIGN_IN = "mail_sign_in", _("The mail server refused Classeur’s user name or password.")
    MAIL_SETTINGS = (
        "mail_settings",
        _("Classeur’s mail settings don’t suit this mail server. Check the port, encryption and password."),
    )
    UNTRUSTED = (
        "untrusted",
        _("The service’s certificate is unknown, expired or made for another name, so nothing was sent."),
    )
    UNREACHABLE = "unreachable", _("The service could not be reached.")
    REFUSED = "refused", _("The service refused the notice. Check the address.")


class Destination(models.Model):
    """Where notices go, and how far into the activity log it has been told. There is no other queue."""

    address = models.TextField()
    # Apprise's name for the service; empty for e-mail.
    service = models.CharField(max_length=100, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    last_event_id = models.BigIntegerField()
    warned_modules = models.JSONField(default=list)
    # Pushed back while a server is sending, after a notice, and after a failure.
    not_before = models.DateTimeField(default=timezone.now)

    sent_at = models.DateTimeField(null=True)
    failed_at = models.DateTimeField(null=True)
    failure = models.CharField(max_length=20, choices=Failure, blank=True)
    failures_in_a_row = models.PositiveIntegerField(default=0)

    def __str__(self) -> str:
        """The address, masked. Any part of an Apprise address may be its key, even the host."""
        if self.service:
            return f"{self.address.partition('://')[0]}://••••"
        return f"{self.address[0]}••••@{self.address.rpartition('@')[2]}"

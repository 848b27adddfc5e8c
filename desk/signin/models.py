from django.db import models

from office.models import User


class PasswordLink(models.Model):
    """Lets whoever holds it choose this user's password. Only its token's digest is stored."""

    user = models.ForeignKey(User, on_delete=models.CASCADE, related_name="+")
    token_digest = models.CharField(max_length=64, unique=True)
    # Of the password's hash when the link was made: any new password voids every link.
    password_digest = models.CharField(max_length=64)
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return str(self.user)

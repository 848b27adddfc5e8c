"""Arguments that several operations take."""

from django.utils.translation import gettext_lazy as _

from classeur.api.arguments import Text


def cursor_field() -> Text:
    return Text(required=False, help_text=_("The previous page’s next_cursor."))

from django.conf import settings
from django.utils import translation
from django.utils.functional import Promise


def in_every_language(text: str | Promise) -> list[str]:
    """To recognise a lazy text in what is stored: the company's language may have changed since."""
    wordings = []
    for language, _name in settings.LANGUAGES:
        with translation.override(language):
            wordings.append(str(text))
    return wordings

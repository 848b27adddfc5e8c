"""The choice of an encoding in an import's preview."""

from django.http import HttpRequest

from office.encodings import ENCODING_LABELS


class ChoosesEncoding:
    """For a page that includes `office/encoding_choice.html`. The choice stays in the page's address."""

    request: HttpRequest
    encodings = ENCODING_LABELS

    @property
    def encoding(self) -> str:
        return self.request.GET.get("encoding", "")

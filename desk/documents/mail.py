"""A filled template as a message in the reader's own mail program, which takes plain text only."""

import re
from html.parser import HTMLParser
from urllib.parse import quote, urlencode

import nh3

# Some mail programs cut a longer address short.
LONGEST_SAFE_ADDRESS = 2000
_PARAGRAPHS = {"p", "h1", "h2", "h3", "h4", "h5", "h6", "table", "ul", "ol", "dl", "blockquote", "pre", "hr"}
_LINES = {"div", "tr", "li", "dt", "dd", "header", "footer", "section", "address", "caption"}
_sanitiser = nh3.Cleaner(
    tags=_PARAGRAPHS | _LINES | {"a", "br", "td", "th"},
    clean_content_tags={"script", "style", "title"},
    url_schemes={"http", "https"},
    url_relative="deny",
)


class _Text(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.text = ""
        self.address = ""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._break_at(tag)
        self.text += {"br": "\n", "li": "- ", "td": " ", "th": " "}.get(tag, "")
        if tag == "a":
            self.address = dict(attrs).get("href") or ""

    def handle_endtag(self, tag: str) -> None:
        if tag == "a" and not self.text.endswith(self.address):
            self.text += f" ({self.address})"
        self._break_at(tag)

    def handle_data(self, data: str) -> None:
        self.text += re.sub(r"[ \t\r\n]+", " ", data)

    def _break_at(self, tag: str) -> None:
        if tag in _PARAGRAPHS | _LINES:
            self.text = self.text.rstrip(" ")
            if tag in _PARAGRAPHS or not self.text.endswith("\n"):
                self.text += "\n\n" if tag in _PARAGRAPHS else "\n"


def as_text(html: str) -> str:
    reader = _Text()
    reader.feed(_sanitiser.clean(html))
    reader.close()
    lines = (re.sub(" +", " ", line).strip() for line in reader.text.split("\n"))
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


def mail_address(to: str, subject: str, text: str) -> str:
    fields = urlencode({"subject": subject, "body": text.replace("\n", "\r\n")}, quote_via=quote)
    return f"mailto:{quote(to, safe='@')}?{fields}"

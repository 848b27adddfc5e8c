"""Reads a page's forms, to send them as a browser would."""

from dataclasses import dataclass, field
from html.parser import HTMLParser
from urllib.parse import urljoin

from django.core.files.uploadedfile import SimpleUploadedFile

from tests.support import PASSWORD

TYPED = {"email": "iris@example.org", "password": PASSWORD, "number": "1", "date": "2099-01-01"}


@dataclass
class Form:
    """With one of its buttons pressed."""

    action: str
    fields: dict
    uploads: list
    button: tuple = field(default=())

    def send(self, client, **typed):
        files = {name: SimpleUploadedFile("a.csv", b"name,amount\nIris,5\n") for name in self.uploads}
        return client.post(self.action, {**self.fields, **files, **typed})


class _Reader(HTMLParser):
    def __init__(self, url):
        super().__init__()
        self.url, self.forms, self.form, self.within = url, [], None, None

    def handle_starttag(self, tag, attrs):
        attrs = dict(attrs)
        name, kind, value = attrs.get("name"), attrs.get("type"), attrs.get("value") or ""
        if tag == "form" and attrs.get("method", "").lower() == "post":
            self.form, self.buttons = Form(urljoin(self.url, attrs.get("action")), {}, []), []
        elif self.form is None:
            return
        elif tag == "button" and kind != "button":
            self.buttons.append((attrs.get("formaction"), {name: value} if name else {}))
        elif tag in ("textarea", "select"):
            self.within = tag, name
            self.form.fields[name] = ["typed" if tag == "textarea" and "required" in attrs else ""]
        elif tag == "option" and self.within:
            if "selected" in attrs or self.form.fields[self.within[1]] == [""]:
                self.form.fields[self.within[1]] = [value]
        elif tag == "input" and name:
            self._read_input(name, kind, value, attrs)

    def _read_input(self, name, kind, value, attrs):
        if kind == "file":
            self.form.uploads.append(name)
        elif kind not in ("checkbox", "radio"):
            typed = TYPED.get(kind, "typed") if "required" in attrs else ""
            self.form.fields.setdefault(name, []).append(value or typed)
        elif "checked" in attrs or "required" in attrs or name == "_selected_action":
            self.form.fields.setdefault(name, []).append(value or "on")

    def handle_data(self, data):
        if self.within and self.within[0] == "textarea" and data.strip():
            self.form.fields[self.within[1]] = [data.removeprefix("\n")]

    def handle_endtag(self, tag):
        if tag in ("textarea", "select"):
            self.within = None
        elif tag == "form" and (form := self.form):
            self.forms += [
                Form(
                    urljoin(form.action, action), form.fields | pressed, form.uploads, tuple(pressed.items())
                )
                for action, pressed in self.buttons
            ]
            self.form = None


def forms_of(page):
    """One for each button that posts. Required fields are filled in, and a list's rows are ticked."""
    reader = _Reader(page.wsgi_request.get_full_path())
    reader.feed(page.text)
    return reader.forms

"""What a file is called, for people and agents to choose by."""

import html
import re

from dossier.front_matter import field_of, without_front_matter

TITLE_LIMIT = 200
# A heading further down than this names a part of the file.
_TOP = 4000
# Such a file is about its folder.
_NAMES_OF_A_FOLDERS_PAGE = ("index", "page", "readme", "skill")
_CODE = re.compile(r"^(```|~~~).*?(?:^\1|\Z)", re.MULTILINE | re.DOTALL)
_HEADING = re.compile(r"^(?:(#{1,6})[ \t]+(\S.*)|(\S.*)\n={3,}[ \t]*$)", re.MULTILINE)
_HTML_TITLE = re.compile(r"<title>([^<]*)", re.IGNORECASE)
_LINK = re.compile(r"!?\[([^\[\]]*)\]\([^()]*\)")
_MARKUP = re.compile(r"</?[a-z][^<>]*>|\*\*|`|\\(?=\W)| #+$")


def title_of(path: str, body: str) -> str:
    """The front matter's `title`, or else the first heading if it is of level 1, or else the file's name."""
    title = ""
    if path.lower().endswith(".md"):
        title = field_of(body, "title") or _first_heading(without_front_matter(body)[:_TOP])
    elif path.lower().endswith(".html") and (match := _HTML_TITLE.search(body, 0, _TOP)):
        title = html.unescape(match[1])
    title = "".join(filter(str.isprintable, " ".join(title.split())))
    return title[:TITLE_LIMIT] or name_of(path)


def name_of(path: str) -> str:
    """“notes/prix-2026.md” is named “prix 2026”."""
    *folders, file = path.split("/")
    name = file.rpartition(".")[0] or file
    if folders and name.lower() in _NAMES_OF_A_FOLDERS_PAGE:
        name = folders[-1]
    return re.sub(r"[-_]+", " ", name).strip() or file


def _first_heading(text: str) -> str:
    heading = _HEADING.search(_CODE.sub("", text))
    if not heading or heading[1] not in ("#", None):
        return ""
    return html.unescape(_MARKUP.sub("", _LINK.sub(r"\1", heading[2] or heading[3])))

"""In a pasted chat, one person asks for the code and another gives it."""

import re
from collections.abc import Iterator

from office.guard.labels import ABOUT, Label
from office.guard.text import Text

_LONGEST_MESSAGE = 160
_LONGEST_NAME = 25
_MOST_REPLIES = 2  # the first may only say "hang on"
_REQUEST = re.compile(
    r"""\? | \b(?: what'?s | what[ ]is | any(?:one|body) | remind | forgot\w* | need | send[ ]me | pls
        | please | quoi | quel | qqn | quelqu'un | tu[ ]as | t'as | oublie | stp | svp )\b""",
    re.VERBOSE,
)
_OTHER_QUESTION = re.compile(
    r"\b(?:when|how (?:much|many|long|old)|which|called|nom du|please change|quand|combien|quelle)\b"
)
_TIME = r"[\d\s\[\]/:.,h*-]{0,26}+(?:[ap]m\b[\] -]{0,3})?"
_SPEAKER = re.compile(rf"{_TIME}(?P<name>[a-z][a-z.' -]{{0,24}}+)(?:[(\[]{_TIME}\)?)?[ ]?:[ ]")
_ENDS_A_NAME = re.compile(r"[a-z\])] ?: ")
_OPENING_WORDS = re.compile(
    r"""(?: [-\s,!]
        | (?: ye[sp] | yeah | sure | ok | try | still | now | it'?s | it[ ]is | should[ ]be | i[ ]think
            | oui | ouais | alors | essaie | toujours | c'?est | c | le )(?=[ ,!]) ){0,12}+""",
    re.VERBOSE,
)


def find_replies(text: Text, label: Label) -> Iterator[int]:
    """Yield where each reply comes to the point, if the label's line asks for the secret."""
    end = text.folded.find("\n", label.end, label.end + _LONGEST_MESSAGE)
    lead = text.before(label.start, _LONGEST_MESSAGE)
    if end < 0:
        return
    # The folded text has a question mark for every sign that it cannot show.
    rest = text.plain[label.end : end].lower()
    question = lead.replace("?", " ") + rest
    if not _REQUEST.search(question) or _OTHER_QUESTION.search(question) or ABOUT.search(rest):
        return
    if label.family in ("wifi", "lock") and not re.search("what|quoi", question):
        return  # about the thing rather than its code
    is_chat = bool(_ENDS_A_NAME.search(lead))
    for _ in range(_MOST_REPLIES):
        speaker = _SPEAKER.match(text.folded, end + 1) if is_chat else None
        if speaker and ABOUT.search(speaker["name"]):
            return
        opening = _OPENING_WORDS.match(text.folded, speaker.end() if speaker else end)
        assert opening  # the pattern matches the empty string
        yield opening.end()
        # Some chats put the speaker on a line of their own.
        reach = _LONGEST_MESSAGE if is_chat else _LONGEST_NAME
        if (end := text.folded.find("\n", opening.end(), opening.end() + reach)) < 0:
            return

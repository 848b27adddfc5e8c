"""Links and anchors. Their addresses hold words and random names that only look like secrets."""

import re

from office.guard.text import Text

_LONGEST_LINK = 1000
# Escaped spaces and brackets have been decoded by now, so an address may hold them.
_TARGET = r"\((?:[^()\n]|\([^()\n]{0,40}+\)){0,250}+\)"
LINK = rf"""
      !?\[[^\[\]\n]{{0,120}}+\]{_TARGET} | \[\[[^\[\]\n]{{1,120}}+\]\]      # a whole link
    | \]{_TARGET} | \]\]                                                    # its end, if the label is in it
    | <(?:a|img)[ ][^<>\n]{{0,250}}+> | </a> | \{{:?[ ]?\#[^{{}}\s]{{1,120}}+[ ]?\}}
"""
_OPEN_ADDRESS = re.compile(
    r"""(?: \]\([^()\n]* | ://[^\s"'<>|,;()]* | \{\#[^\s}]*
          | (?:\b(?:href|src)|<a[ ](?:[^<>]*[ ])?(?:id|name))=["'][^"']* )$""",
    re.VERBOSE,
)
_GIVES_A_VALUE = re.compile(r"[\w-]{0,40}(?:=|[ ]?:)")
_QUERY = re.compile(r"""[^\s"'<>)]*""")
_MEDIA_PARAMETER = re.compile(r"[?&](?:token|key)=")
_SHOWN_AS_MEDIA = re.compile(
    r"""(?: !\[[^\]]*\]\(<? | <(?:img|source|video|audio)\b[^<>]*=["']? | \burl\(["']? )[^"'<>()]*$
    | \.(?:png|jpe?g|gif|webp|avif|svg|ico|heic|mp[34]|m4a|mov|webm|ogg|wav|pdf|woff2?)$
    | ://[\w.-]+\.googleusercontent\.com/\S*$""",
    re.VERBOSE,
)


def is_part_of_an_address(text: Text, start: int, end: int) -> bool:
    """Whether these words only name a page, as in "/help/password-reset", and give no value."""
    before = text.before(start, 200)
    if not any(sign in before for sign in ("](", "://", "{#", "=")):
        return False  # as nearly all prose, which is spared the search
    return not _GIVES_A_VALUE.match(text.folded, end) and bool(_OPEN_ADDRESS.search(before))


def is_media_parameter(text: Text, start: int) -> bool:
    """Whether this names the token that opens one image or document, as exports of notes are full of."""
    if not _MEDIA_PARAMETER.match(text.folded, max(0, start - 1)):
        return False
    address, mark, query = text.before(start, _LONGEST_LINK).rpartition("?")
    whole_query = _QUERY.match(query + text.folded[start : start + 200])
    if not (mark and whole_query and whole_query.end() >= len(query)):
        return False
    return "alt=media" in whole_query[0] or bool(_SHOWN_AS_MEDIA.search(address))

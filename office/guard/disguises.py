"""Undoes the escapes and markup that hide a value from a pattern but not from a reader."""

import html
import re
import unicodedata
from collections.abc import Callable
from urllib.parse import unquote

from office.guard.rewriting import Edit, Rewriting

# Stands for a line break that was written as an escape, so that line numbers stay those of the original.
SOFT_BREAK = "\v"

_BACKSLASH_ESCAPE = re.compile(
    r"""\\(?:
        \\?u(?P<unicode>[0-9a-fA-F]{4}) | x(?P<byte>[2-7][0-9a-fA-F])
        | \\?(?P<control>[nrt]) | \\{0,2}(?P<sign>[!-/:-@\[-`{-~])
    )""",
    re.VERBOSE,
)
_CONTROLS = {"n": SOFT_BREAK, "r": "", "t": "\t"}
_ENTITY = re.compile(r"&(?:amp;)*(#\d{1,7};?|#[xX][0-9a-fA-F]{1,6};?|[A-Za-z]{2,16};)")
_PERCENT = re.compile(
    r"""%(?:25)?( [2-7][0-9a-f] | 0[9ad] | [c-f][0-9a-f](?:%[89ab][0-9a-f]){1,3} )""",
    re.VERBOSE | re.IGNORECASE,
)
_TAG = re.compile(
    r"""<(?:
        (?P<inline> /?(?:b|i|u|em|strong|span|code|kbd|mark|small|wbr|tspan|label)
            | /t[dh] | /dt | !--[ ]?-- )
        | (?P<cell> t[dh] | dd )
        | (?P<row> /tr )
        | (?P<block> br | /?p | /?li | /h[1-6] )
    )(?:[ ](?:class|scope|style)="(?:[a-z :;#.-]|\d{1,6}+(?![a-z]\d)){0,60}+")?[ ]?/?>""",
    re.VERBOSE,
)
_TAG_MEANINGS = {"inline": "", "cell": " | ", "row": " |" + SOFT_BREAK, "block": SOFT_BREAK}
_QUOTATION_MARK = re.compile(r"\n>[> ]*")
_CARRIAGE_RETURN = re.compile(r"\r(\n?)")
_WITH_ACCENTS = re.compile(r".[\u0300-\u036f]{1,4}")
# Only marks that come in pairs: the stars of j***@g***.com are a mask.
_EMPHASIS = (
    ("***", re.compile(r"\*(?<![\w*]\*)\*\*([^*\n]{1,300}+)\*\*\*")),
    ("*", re.compile(r"\*(?<!\*\*)\*([^*\n]{1,300}+)\*\*(?!\*)")),
    ("*", re.compile(r"\*(?<!\*\*)(?!\s)([^*\n]{1,300}+)(?<!\s)\*(?!\*)")),
    ("_", re.compile(r"_(?<!\w_)_?([^\s_][^\n]{0,120}?)(?<![\s_])__?(?!\w)")),
    ("~~", re.compile(r"~~([^~\n]{1,300}+)~~")),
)

# A short list rather than NFKC, which would turn the superscripts of footnotes into digits.
_LOOK_ALIKES = {
    **dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e", ""),
    **dict.fromkeys("\u2060\u2061\u2062\u2063\u2066\u2067\u2068\u2069\ufe0f\ufeff", ""),
    **dict.fromkeys("\u00a0\u202f\u205f\u3000" + "".join(map(chr, range(0x2000, 0x200B))), " "),
    **dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2212", "-"),
    **dict.fromkeys("‘’", "'"),
    **dict.fromkeys("“”„", '"'),
    **dict.fromkeys("→⇒➜➡", "="),
    **dict.fromkeys("☎📞📱", " tel "),
    **dict.fromkeys("\u2028\u2029", SOFT_BREAK),
    **{chr(full_width): chr(full_width - 0xFEE0) for full_width in range(0xFF01, 0xFF5F)},
    **{chr(0x660 + digit): str(digit) for digit in range(10)},
}
_LOOK_ALIKE = re.compile(f"[{''.join(_LOOK_ALIKES)}]")


def reveal(original: str) -> Rewriting:
    """Rewrite a text as a reader would see it, with exactly the same number of line feeds."""
    seen = Rewriting(original)

    def replace(clue: str, pattern: re.Pattern[str], meaning: Callable[[re.Match[str]], str]) -> None:
        if clue in seen.text:
            seen.apply((*match.span(), meaning(match)) for match in pattern.finditer(seen.text))

    replace("%", _PERCENT, lambda escape: _on_one_line(unquote("%" + escape[1])))
    replace("\\", _BACKSLASH_ESCAPE, _unescape)
    replace("&", _ENTITY, lambda entity: _on_one_line(html.unescape("&" + entity[1])))
    if not seen.text.isascii():
        if not unicodedata.is_normalized("NFC", seen.text):
            replace("", _WITH_ACCENTS, lambda letter: unicodedata.normalize("NFC", letter[0]))
        replace("", _LOOK_ALIKE, lambda sign: _LOOK_ALIKES[sign[0]])
    replace("<", _TAG, lambda tag: _TAG_MEANINGS[tag.lastgroup or "inline"])
    replace("\n>", _QUOTATION_MARK, lambda _: "\n")
    for mark, emphasis in _EMPHASIS:
        if mark in seen.text:
            seen.apply(edit for match in emphasis.finditer(seen.text) for edit in _without_marks(match))
    replace("\r", _CARRIAGE_RETURN, lambda ending: ending[1] or SOFT_BREAK)
    return seen


def _without_marks(emphasised: re.Match[str]) -> tuple[Edit, Edit]:
    return (emphasised.start(), emphasised.start(1), ""), (emphasised.end(1), emphasised.end(), "")


def _unescape(escape: re.Match[str]) -> str:
    if code := escape["unicode"] or escape["byte"]:
        return _on_one_line(chr(int(code, 16)))
    return escape["sign"] or _CONTROLS[escape["control"]]


def _on_one_line(decoded: str) -> str:
    return decoded.replace("\n", SOFT_BREAK).replace("\r", "")

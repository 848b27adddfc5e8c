"""Wi-fi keys. People note them under the bare word "wifi", where the network's name could stand as well."""

import re

from office.guard import values
from office.guard.mentions import Mention, Tie
from office.guard.text import Text

_SHORTEST_KEY = 8  # WPA accepts no less
_NO_KEY = re.compile(
    r"""
    # A network, named by its provider, its band or its use
      ^(?:[a-z]*box|sfr|orange|bouygues|proximus|telenet|voo|bell|videotron|bt|sky|vm|virgin|xfinity|att
         |netgear|linksys|tp-?link|d-?link|asus|huawei|unifi|wi-?fi)(?:[-_]|hub)
    | [-_](?:[256](?:[.,]4)?g(?:hz)?|guests?|invit[eé]s?|public|clients?|staff|ext|wi-?fi)\d?$
    # A standard, a speed, a model, opening hours, a price, a device's address
    | 802\.11 | \d(?:[gm]hz|[gmk]b(?:ps|its?|/s))\b
    | ^(?-i:[A-Z]{1,4}-[A-Z\d-]+|[A-Z]{1,4}\d+[A-Z]{0,2}(?:v\d)?)$
    | ^\d\d?[h:]\d*- | [€£] | :\w\w:
    # Markup
    | =["'] | [<>]
    """,
    re.VERBOSE | re.IGNORECASE,
)
# What is followed by the key, or by a word for it, is the network's name.
_KEY_FOLLOWS = re.compile(
    r"""["'`» ]{0,3}(?: [ ]/[ ]
        | [\s,;(|*-]{1,9}
          (?: (?:mdp|mot[ ]de[ ]passe|password)\b | (?:pass|pw|cle|key|code)[ ]?:(?![ ]?\d{4,6}\b) ) )""",
    re.VERBOSE,
)
_NAME_FOLLOWS = re.compile(r"(?:reseau|network|ssid|nom|name)\W*$")
# In a list, or right after "wifi invités": not at the end of any sentence about the wifi.
_LISTED = re.compile(r"(?:^\W*|[/,(-] ?|(?:wi.?fi|box)(?: [a-z']+){0,2} )$")
# After a network's name, which has a capital. Shorter words say where it reaches: "Salon / terrasse".
_NAME_AND_WORDS = re.compile(r"[:=|][ *]+[^\Wa-zà-ÿ][^:/\n]{1,31} / (?=[a-z]{10,}$)")
_PRINTED_KEY = re.compile(r"(?=.*[A-F])(?=.*\d)[\dA-F]{4}(?:[ ][\dA-F]{2,4}){3,}")


def is_wifi_key(text: Text, mention: Mention) -> bool:
    value = mention.value
    is_set_apart = mention.alone or mention.tie >= Tie.STATED
    if len(value) < _SHORTEST_KEY or not is_set_apart or _NO_KEY.search(value):
        return False
    before = text.before(mention.start, 40)
    if _NAME_FOLLOWS.search(before) or _KEY_FOLLOWS.match(text.folded, mention.start + len(value)):
        return False
    if value.replace(" ", "").isdigit():
        return mention.tie > Tie.NEAR and value[0] != "0"  # else a helpline, which is a contact
    if mention.tie == Tie.NEAR and value.isalpha() and value.islower():
        written = text.plain[max(mention.start - 40, 0) : mention.start] + value
        return bool(_NAME_AND_WORDS.search(written)) and values.could_be_password(value)
    if mention.tie == Tie.NEAR:
        is_listed_word = bool(_LISTED.search(before) and re.search("[a-z]{4}", value))
        return is_listed_word and values.looks_like_password(value)
    if values.looks_like_password(value) or _PRINTED_KEY.fullmatch(value):
        return True
    # Several words run together, for one word says what the network is like: "gratuit", "included".
    is_long_word = len(value) > 12 and values.could_be_password(value)
    is_words = is_long_word or (" " not in value and values.looks_like_passphrase(value))
    return mention.tie >= Tie.STATED and mention.alone and value.islower() and is_words

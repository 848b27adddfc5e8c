"""E-mail addresses, also those spelled out to keep them from robots."""

import re
from collections.abc import Iterator

from office.guard.cues import is_form_hint
from office.guard.findings import Hit
from office.guard.text import Text

_DOT = (
    r"(?:\.|[ ]\.[ ](?=(?:com|fr|net|org|be|ch|ca)\b)"
    r"|[ ]?[\[({](?:dot|point|\.)[\])}][ ]?|[ ](?:dot|point)[ ])"
)
_DOMAIN = rf"(?P<domain>(?:[^\W_][\w-]{{0,62}}+{_DOT}){{1,6}}[a-z]{{2,24}})(?![^\W_])"
# Each form of the "@" has a pattern of its own, because a search that starts with a literal is fast.
_SIGNS = (
    ("@", re.compile(rf"@[ ]?{_DOMAIN}")),
    *(
        (sign, re.compile(rf"{re.escape(sign)}[ ]?{_DOMAIN}"))
        for sign in ("[at]", "(at)", "{at}", "[@]", "(@)", "<at>", "_at_", "-at- ", "[chez]", "(chez)")
    ),
    ("(a)", re.compile(rf"\(a\){_DOMAIN}")),
    ("arobas", re.compile(rf"arobase?[\])]?[ ]?{_DOMAIN}")),
    (" at ", re.compile(rf" at {_DOMAIN}")),
    (" chez ", re.compile(rf" chez {_DOMAIN}")),
)
# Matched against the reversed text before the sign; "tod" and "tniop" are "dot" and "point".
_REVERSED_MAILBOX = re.compile(
    r"""[\[(]?[ ]?(?P<mailbox>\w(?:
        [\w.%+-] | '(?=[od]\b) | [ ]?[\])](?:tod|tniop)[\[(][ ]? | [ ](?:tod|tniop)[ ]
    ){0,63})""",
    re.VERBOSE,
)
_SPELLED_DOT = re.compile(_DOT)
_MAIL_WORD = re.compile(r"mail|courriel|\bmel\b|adresse|address|\becri|\bwrite|client|customer")
_MAIL_HOST = re.compile(
    r"mail|courriel|messagerie|outlook|yahoo|icloud|proton|wanadoo|laposte|^(?:orange|free|sfr)\."
)
_COMMON_ENDING = re.compile(r"\.(?:com|net|org|fr|be|ch|ca|uk|ma|sn|eu|de|io|co|us|info|me)$")
_NOT_A_MAILBOX = re.compile(
    r"""us | me | it | them | or | is | up | in | on | an? | the | our | look | online | available | follow
    | nous | en | sur | type | compte | (?:e-?)?mails? | ad+ress?es? | domaine?s?
    | insta(?:gram)? | tiktok | bluesky | threads""",
    re.VERBOSE,
)
_INTRODUCTION = re.compile(r'(?:^[> ]*|[:|] |[("]|\b(?:write to|ecrire a|ecrivez a|e-?mail) )$')
_PREPOSITION = re.compile(r"\b(?:a|de|par|from|to|by) $")
_NOT_MAIL = re.compile(
    r"""
      \.(?:png|jpe?g|gif|webp|avif|svg|ico|[cm]?js|[jt]sx|ts|s?css|json|html?|pdf|txt|woff2?|mp4|zip|map)$
    | @(?:\d+\.){2}                                                         # a package's version
    | ^(?=\d*[a-f])[\da-f.-]{16,}@                                          # a message's or event's id
    | ^git@ | ^(?:no|ne|do)[._-]?(?:not|pas)?[._-]?(?:reply|repondre)       # nobody reads these
    | (?:gserviceaccount|calendar\.google|noreply\.github)\.com$ | \.(?:sentry\.io|service)$
    """,
    re.VERBOSE,
)
_FILE_ENDING = re.compile(r"(\.[a-z]{2,})\.(?:md|json|txt|csv|html|pdf|ya?ml|vcf|eml)$")
_NOT_MAIL_AFTER = re.compile(
    r"""(?: ://[^\s/,;|"]* | \b(?:ssh|scp|sftp|rsync)[ ](?:\S+[ ]){0,3}     # a login on a host
          | @ | [}>]\. | } | [\w*]\* | •                                    # a handle, a template, a mask
    )$""",
    re.VERBOSE,
)
_PLACEHOLDER = re.compile(
    r"""^(?:
        (?: (?:first|last|full|sur|user|your|my|f|l)?[._-]?name | first | last | flast | pr[eé]nom | p?nom
            | initiale?s? | [fp](?=[._-](?:last|nom)) )
        (?: [._-]?(?:(?:last|first|sur)?[._-]?name|last|first|pr[eé]nom|nom|l) )?
      | (?:[._-]?(?:your|votre|ton|mon|my|e?-?mail|courriel|adresse|address|nom)){2,4}
      | e-?mail | adresse | address | your | votre | you | vous | toi | user
      | utilisateur | someone | somebody | j(?:ohn|ane)?[._-]?doe | x+(?:\.[xy]+)? | foo | ex[ae]mple
    )@
    | [@.](?:
        (?:your|votre|vos|ton|ta|mon|ma|my|notre|our|their|some|nom|nomde)?-?
        (?:company|brand|domaine?|entreprise|soci[eé]t[eé]|business|(?:web)?site|marque|organi[sz]ation)
        (?:-?name)?
      | (?:your|votre)[\w-]+ | (?:my|ma|mon)-?(?:boutique|store|shop|app) | ex[ae]mple
      | acme(?:-?(?:corp|inc|co))? | test | x{2,} | xyz | foo | competitor | prospect | client | customer
    )\.(?:co\.)?[a-z]+$
    | \.(?:example|exemple|test|invalid|localhost|local|tld|ext)$""",
    re.VERBOSE,
)

# A form's hint shows what an address looks like. Elsewhere, these could be someone's.
_SAMPLE = re.compile(
    r"""^(?: ton | mon | my | me | moi | contact | info | hello | bonjour
        | (?:jean|marie|pierre|john|jane|joe|[jm])[._-]?(?:dupon[dt]|durand|martin|tremblay|smith|bloggs) )@
    | @(?:e?-?mail|courriel|adresse|address|work)\.[a-z.]+$""",
    re.VERBOSE,
)


def find_emails(text: Text) -> Iterator[Hit]:
    for sign, pattern in _SIGNS:
        if sign in text.folded:
            for match in pattern.finditer(text.folded):
                if hit := _address_around(text, match):
                    yield hit


def _address_around(text: Text, match: re.Match[str]) -> Hit | None:
    found = _REVERSED_MAILBOX.match(text.before(match.start(), 80)[::-1])
    if not found:
        return None
    mailbox = found["mailbox"].rstrip("._%+-")
    end = match.start() - found.start("mailbox")
    start = end - len(mailbox)
    address = f"{text.plain[start:end]}@{text.plain[match.start('domain') : match.end()]}".lower()
    is_tight = match.start("domain") == end + 1
    length = len(address)
    if is_tight and "." in match["domain"].split()[0]:
        address = re.split(" (?:dot|point) ", address)[0]
    address = _FILE_ENDING.sub(r"\1", address)
    typed_end = match.end() - (length - len(address))
    address = _SPELLED_DOT.sub(".", address)
    if (
        _NOT_MAIL.search(address)
        or _PLACEHOLDER.search(address)
        or (_SAMPLE.search(address) and is_form_hint(text, start))
        or _NOT_MAIL_AFTER.search(text.before(start, 80))
    ):
        return None
    if is_tight or _is_spelled_address(text, match, start, address):
        return Hit(start, "email", address, typed_end)
    return None


def _is_spelled_address(text: Text, match: re.Match[str], start: int, address: str) -> bool:
    """Tell "odile at postwren dot com" from "find us at postwren.com" and "follow @postwren.shop"."""
    mailbox, _, domain = address.partition("@")
    if match[0][0] not in "@ ":
        return mailbox not in ("if", "for", "while")  # if(a)list.push, in a minified script
    if _NOT_A_MAILBOX.fullmatch(mailbox) or not _COMMON_ENDING.search(domain):
        return False
    before = text.before(start, 40)
    has_two_names = bool(re.search(r"[a-z][._][a-z]", mailbox))
    is_spelled = " " in match["domain"]
    is_set_apart = bool(_INTRODUCTION.search(before))
    is_mail_host = bool(_MAIL_HOST.search(domain))
    is_mail = is_mail_host or bool(_MAIL_WORD.search(before))
    if match[0][0] == "@":
        is_lopsided = match[0][1] == " " and text.folded[match.start() - 1] != " "
        is_named = is_set_apart or bool(_PREPOSITION.search(before))
        is_handle = match[0][1] != " "
        return has_two_names or is_spelled or is_lopsided or is_named or (is_mail_host and not is_handle)
    # Two signs out of four, for "at" and "chez" are everyday words.
    signs = has_two_names + is_spelled + is_set_apart + is_mail
    return signs >= 2 and (match[0].startswith(" at") or has_two_names or is_spelled)

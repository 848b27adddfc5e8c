"""Judges a value on its own: could it be a secret, or is it a placeholder, a word or a piece of code?"""

import re

_PLACEHOLDER_KEY = re.compile(
    r"""x{6}|X{6}|0{16}|EXAMPLE|[Ee]x[ae]mple|REDACTED|[Pp]laceholder|PLACEHOLDER
    | (?<![A-Za-z0-9])(?:your|YOUR|votre|VOTRE|replace|REPLACE|insert|INSERT|paste|PASTE)""",
    re.VERBOSE,
)
_PLACEHOLDER = re.compile(
    r"""
      ^(?: [<\[{(] | \$[{(] | %[({s] | \#\{ )                               # a slot in a template
    | ^(?-i: \$[A-Z_][A-Z_\d]* | \$[a-z_][A-Za-z_]* | %[A-Z_]+% | [A-Z]+\d?(?:_[A-Z]+\d?)+ )$   # a variable
    | ^(?:your|votre|vos|ton|my|mon|the|le|new|nouveau|some|user|db|api|app|auth|access|client)?[_ -]?
       (?:pass(?:word|wd|phrase)?|pwd?|mdp|mot[_ -]?de[_ -]?passe|secret|token|jeton|key)$
    | ^(?:your|votre|vos|enter|insert|replace|todo|dummy|fake|sample)[_ -] | [_-](?:here|ici)$
    | ^[aà][_ -](?:changer|remplacer|d[eé]finir|compl[eé]ter|renseigner)
    | change[_-]?(?:me|it|this) | ex[ae]mple | placeholder | redacted
    | x{4} | \*{3} | [•●…] | \.{3} | ^x+$ | ^[\W_]+$                        # a mask
    """,
    re.VERBOSE | re.IGNORECASE,
)
_REFERENCE = re.compile(
    r"""
      ^(?: [a-z]{2,12}:// | www\. | (?:mailto|env|vault|op|var|ref|arn|sha\d+): )       # a link
    | ^[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}$                                         # an address
    | ^[\w/.-]+\.(?:md|json|txt|pdf|env|kdbx|pem|html?|js|py|ya?ml|csv|xlsx|docx|png|jpg|com|fr|org|net|io)
       (?:[/\#?].*)?$ | ^(?:[a-z\d-]+\.)+[a-z]{2,4}/                                    # a file or site
    | ^\#[a-z\dà-ÿ]+(?:[-_.]+[a-z\dà-ÿ]+)+$ | ^\^[a-z\d]{6}$ | \][(\]]                  # an anchor, a link
    | ^~?\.{0,2}/[\w.-]+(?:/|$) | ^[a-zà-ÿ_-]+(?:/[a-zà-ÿ_-]*)+$ | ^(?:[\w-]+/){2,}$    # a folder
    | ^--?[a-z-]+$                                                                      # an option
    | ^[!+~]*[A-Za-z_$][\w$]*(?:\??\.[A-Za-z_$][\w$]*)*[(\[](?!\w+\)\w)                 # a call
    | ^(?![A-Z][a-z]+\.[A-Z][a-z]+$)[!+~]*[A-Za-z_$][\w$]*(?:\??\.[A-Za-z_$]+)+$        # an attribute
    | ^\$(?:2[aby]|argon2\w*|6)\$ | ^(?:pbkdf2|argon2|scrypt|bcrypt)\w*\$               # a hash
    | && | \|\| | => | ==. | [{}] | ^\)                                                 # an expression
    """,
    re.VERBOSE,
)
# Words with digits or inner capitals that come up in talk about passwords.
_JARGON = re.compile(
    r"""
    # Standards
      argon2\w* | [bs]crypt | pbkdf2.* | (?:hmac-?)?sha-?\d.* | md5 | aes-?\d+.* | rsa-?\d+ | ed25519
    | [hre]s256 | (?:tls|ssl)v?-?[\d.]* | wpa\d?(?:[-/]\w+)* | oauth-?[\d.]* | fido2? | [2m]fa.* | base-?64
    | utf-?8 | x\.?509 | (?:iso|rfc|nist|sp|soc|pci|cve)[-\d]+\w?
    # Products and versions
    | 1password.* | keepass\w* | lastpass | nordpass | protonpass | (?:office|microsoft|m|o)365 | windows\d+
    | err(?:or|eur)\d{3} | auth0 | (?:v|ios|macos|android|iphone|ipad)\d[\d.]*
    # Rules and measures
    | [a-z]-[a-z\d][-a-z\d,]{0,12}-[9z] | min-?\d+ | \d+[.,]\d+ | \d+-\d\d?
    | \d+\+?-?(?:char\w*|caract\w*|digits?|chiffres?|bits?|days?|jours?|mois|months?|min\w*|words?|mots?|ans
        |years?|px|r?em|ms|[hjdskm]|[eè]me|ère|er|th|st|nd|rd)
    # Times, dates, references and colours
    | \d{1,2}[h:]\d\d | \d{1,4}[/.-]\d\d?[/.-]\d{1,4}(?:T.*)? | \d\d/\d{4} | 24h?/\d+
    | (?-i:[A-Z]{2,5})-\d{4}-\d+ | \#[0-9a-f]{6}
    """,
    re.VERBOSE | re.IGNORECASE,
)
# What stands in a password's place to describe it or to say where it is.
_DESCRIPTION = re.compile(
    r"""
    # The endings of participles, adjectives and abstract nouns
      (?-i:\w[a-zà-ÿ]+|[A-ZÀ-Þ]+)
      (?:ed|ing|[ae]nte?s?|ate|ous|ful|[ao]ry|ic|where|[ai]ble|al|ly|ive|less|[ts]ions?|ity
        |[ao]ires?|ée?s?|ifs?|els?|elles?|iques?|eux|ifier|iser|érer|irmer)
    # States
    |none|null|true|false|undefined|empty|blank|unknown|unset|hidden|same|other|default|strong|weak|medium
    |short|long|invalid|wrong|correct|incorrect|valid|never|always|later|below|above|secure|insecure|unique
    |random|forgotten|forbidden|standard|complex|done|okay|offline
    |aucune?|néant|vide|inconnue?|idem|même|autre|fort|faible|moyen|court|requis|invalide|valide|jamais
    |toujours|secrète|perdu|défini|fourni|transmis|choisi|connu|interdit|robuste|complexe|libre|inutile
    |faux|vrai|fait|ailleurs|conforme|obsol[eè]te|compromis|éphémère
    # Forms and their types
    |string|text|number|boolean|integer|varchar|object|input|field|error|reset|change|forgot|show|hide|enter
    |confirm|include|omit|inherit|texte|champ|erreur|changer|demander|afficher|masquer|saisir|entrer|définir
    |choisir|créer|renouveler|contraseña|wachtwoord|senha
    # Places and people who keep it
    |vault|safe|keychain|bitwarden|dashlane|keeper|vaultwarden|roboform|lockself|google|apple|icloud|chrome
    |microsoft|firefox|manager|owner|admin|staff|email|phone|paper|notebook|envelope|yubikey
    |coffre|coffre-fort|trousseau|carnet|cahier|enveloppe|papier|patronne|patron|équipe|téléphone
    """,
    re.VERBOSE | re.IGNORECASE,
)
_FUNCTION_WORD = re.compile(
    r"""\b(?:the|a|an|in|on|of|to|for|by|at|is|and|or|not|no|with|from|your|ask|see|must|too|per|words?
    |pass\w*|le|la|les|l|un|une|de|des|du|d|dans|sur|par|pour|au|aux|à|est|et|ou|pas|non|avec|chez|votre|voir
    |trop|mots?)\b""",
    re.VERBOSE | re.IGNORECASE,
)
_PUBLIC_IDENTIFIER = re.compile(
    r"""
      pk[_.] | pub[_-] | public | phc_ | sb_publishable_                    # publishable keys
    | 6L[\w-]{38}$ | 0x4A | G- | GTM- | UA- | AW- | ca-pub-                 # captchas and analytics
    | AAAA[BC]3Nza | SHA256                                                 # public SSH keys
    | (?:pi|ch|cus|sub|in|price|prod|acct|evt|tr|txn|po|pm|cs|tok|req|ord)_ # payments
    """,
    re.VERBOSE,
)
_CAMEL_CASE = re.compile(r"[A-Z]?[a-z]+(?:[A-Z][a-z]{2,}|[A-Z]{2,4}[a-z]{3,}|Id|To|[A-Z]{2,3}$)*")
_NAME_PART = re.compile(
    rf"{_CAMEL_CASE.pattern}\d{{0,2}}|[A-Z]{{1,14}}\d{{0,4}}|\d{{1,3}}[a-z]{{1,2}}|\d{{0,8}}"
)
_WORD = re.compile(r"[^\W\d_]{4,40}|[A-Z][a-z]{3,}[._-][A-Z][a-z]{3,}")
_WORDS = re.compile(
    r"""[^\W\d_]+ (?: (?:[ ][^\W\d_]+){2,23} | (?:[ ][^\W\d_]+){1,9}[ ]\d{3,6} | (?:[.-][^\W\d_]+){3,23} )
    | \w{4,}(?:-[^\W\d_]{4,}){2}""",
    re.VERBOSE,
)
_PIN = re.compile(r"[#*]?(?:\d{4,10}|\d\d(?:[ .-]\d\d){1,3}|\d(?:[ -]\d){3,7}|\d{3,4}[ -]\d{3,4})[#*]?")
_COMBINATION = re.compile(r"\d\d?(?:-\d\d?){2,3}")
_DOOR_CODE = re.compile(r"(?=(?:\D*\d){3})(?:[\dA-D#*]{4,8}|C[\dX-Z]{4,7})")


def is_placeholder_key(value: str) -> bool:
    return bool(_PLACEHOLDER_KEY.search(value))


def is_placeholder(value: str) -> bool:
    return bool(_PLACEHOLDER.search(value))


def _is_harmless(value: str) -> bool:
    return bool(is_placeholder(value) or _REFERENCE.search(value) or _JARGON.fullmatch(value))


def _is_made_of_words(value: str) -> bool:
    return all(_NAME_PART.fullmatch(part) for part in re.split(r"[\W_]", value))


def looks_like_key(value: str) -> bool:
    """Long, and not made of words as names and slugs are."""
    return (
        bool(re.fullmatch(r"[\w+/=.~|:!@#$%^&*()-]{12,}", value, re.ASCII))
        and not _is_made_of_words(value)
        and not _PUBLIC_IDENTIFIER.match(value)
        and not is_placeholder_key(value)
        and not (_is_harmless(value) and not re.fullmatch(r"[A-Za-z0-9]{20,}", value))
    )


def looks_like_password(value: str) -> bool:
    """Letters mixed with digits, signs or stray capitals, as in no word of a sentence."""
    if len(value) < 6 or " " in value or _is_harmless(value) or not re.search(r"[^\W\d_]", value):
        return False
    if re.search(r"\d|\w[!@#$%^&*+?]+\w|[@#$%^&*]$", value):
        return True
    return bool(re.fullmatch(r"[A-Za-z_.!-]{8,}", value)) and not _is_made_of_words(value)


def is_word_and_figures(value: str) -> bool:
    """The password that people make up: Heron42."""
    return bool(re.match(r"[A-Z][a-zà-ÿ]{3}[^/]*\d\d", value)) and looks_like_password(value)


def has_sign(value: str) -> bool:
    return bool(re.search(r"\w(?:[!$%&*@]|#(?![a-z]{3}))", value))


def is_surely_password(value: str) -> bool:
    """Letters, figures and a sign, as in no reference or product's name: Heron42!, 9kDw!2sQz."""
    is_mixed = has_sign(value) and re.search(r"\d", value) and re.search("[a-z]", value)
    return bool(is_mixed) and looks_like_password(value)


def is_made_up(value: str) -> bool:
    return is_word_and_figures(value) or is_surely_password(value)


def tells_of_a_password(phrase: str) -> bool:
    """Whether the words describe a password or say where it is: "in the vault", "too short"."""
    words = re.findall(r"[\w-]+", phrase)
    if _is_harmless(phrase) or any(map(_JARGON.fullmatch, words)):
        return True
    return not looks_like_passphrase(phrase) and any(map(_DESCRIPTION.fullmatch, words))


def could_be_password(value: str) -> bool:
    """A bare word, which is a password only where nothing else could stand."""
    word = value.rstrip("!?")
    if _is_harmless(word) or re.search("pass|pwd|secret", word, re.IGNORECASE):
        return False
    is_description = _DESCRIPTION.fullmatch(word) or _DESCRIPTION.fullmatch(word.removesuffix("s"))
    return bool(_WORD.fullmatch(word) and not is_description and not _FUNCTION_WORD.match(word))


def looks_like_passphrase(value: str) -> bool:
    if not _WORDS.fullmatch(value) or _is_harmless(value):
        return False
    return len(_FUNCTION_WORD.findall(value)) * 4 <= len(re.findall("[ .-]", value))


def is_year(value: str) -> bool:
    return bool(re.fullmatch(r"19\d\d|20[0-3]\d", value))


def looks_like_pin(value: str) -> bool:
    return bool(_PIN.fullmatch(value) or _COMBINATION.fullmatch(value) or _DOOR_CODE.fullmatch(value))

"""Judges a value on its own: could it be a secret, or is it a placeholder, a word or a piece of code?"""

import re

_PLACEHOLDER_KEY = re.compile(
    r"""x{6}|X{6}|0{16}|EXAMPLE|[Ee]x[ae]mple|REDACTED|[Pp]laceholder|PLACEHOLDER
    | (?<![A-Za-z0-9])(?:your|YOUR|votre|VOTRE|replace|REPLACE|insert|INSERT|paste|PASTE)""",
    re.VERBOSE,
)
_PLACEHOLDER = re.compile(
    r"""^(?: [<\[{(] | \$[{(] | %[({s] | \#\{ | (?-i:\$[A-Z_][A-Z_\d]*$ | \$[a-z_][A-Za-z_]*$ | %[A-Z_]+%$) )
    | ^(?-i:[A-Z]+\d?(?:_[A-Z]+\d?)+)$                          # the name of a variable
    | ^(?:your|votre|vos|ton|my|mon|the|le|new|nouveau|some|user|db|api|app|auth|access|client)?[_ -]?
        (?:pass(?:word|wd|phrase)?|pwd?|mdp|mot[_ -]?de[_ -]?passe|secret|token|jeton|key)$
    | ^(?:your|votre|vos|enter|insert|replace|todo|dummy|fake|sample)[_ -] | [_-](?:here|ici)$
    | change[_-]?(?:me|it|this) | ^[aà][_ -](?:changer|remplacer|d[eé]finir|compl[eé]ter|renseigner)
    | ex[ae]mple | placeholder | redacted | x{4} | \*{3} | [•●…] | \.{3} | ^x+$ | ^[\W_]+$""",
    re.VERBOSE | re.IGNORECASE,
)
_REFERENCE = re.compile(
    r"""^(?: [a-z]{2,12}:// | www\. | (?:mailto|env|vault|op|var|ref|arn|sha\d+): | ~?\.{0,2}/[\w.-]+(?:/|$) | --?[a-z-]+$ )
    | ^[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}$                 # an address
    | ^[\w/.-]+\.(?:md|json|txt|pdf|env|kdbx|pem|html?|js|py|ya?ml|csv|xlsx|png|com|fr|org|net|io)(?:[/\#].*)?$
    | ^[a-zà-ÿ_-]+(?:/[a-zà-ÿ_-]*)+$                            # a folder
    | ^[!+~]*[A-Za-z_$][\w$]*(?:\??\.[A-Za-z_$][\w$]*)*[(\[](?!\w+\)\w)    # a call
    | ^(?![A-Z][a-z]+\.[A-Z][a-z]+$)[!+~]*[A-Za-z_$][\w$]*(?:\??\.[A-Za-z_$]+)+$   # an attribute
    | ^\$(?:2[aby]|argon2\w*|6)\$ | ^(?:pbkdf2|argon2|scrypt|bcrypt)\w*\$   # a hash
    | &&|\|\||=>|==.|[{}]""",
    re.VERBOSE,
)
# Words with digits or inner capitals that come up in talk about passwords.
_JARGON = re.compile(
    r"""(?: argon2\w* | [bs]crypt | pbkdf2.* | (?:hmac-?)?sha-?\d.* | md5 | aes-?\d+.* | rsa-?\d+ | ed25519 | [hre]s256
    | (?:tls|ssl)v?-?[\d.]* | wpa\d?(?:[-/]\w+)* | oauth-?[\d.]* | fido2? | [2m]fa.* | base-?64 | utf-?8 | x\.?509
    | (?:iso|rfc|nist|sp|soc|pci|cve)[-\d]+\w? | 1password.* | keepass\w* | lastpass | nordpass | protonpass
    | (?:office|microsoft|m|o)365 | windows\d+ | auth0 | v\d[\d.]* | [a-z]-[a-z\d][-a-z\d,]{0,12}-[9z]
    | \d+\+?-?(?:char\w*|caract\w*|digits?|chiffres?|bits?|days?|jours?|mois|months?|min\w*|words?|mots?|ans|years?
        |px|r?em|ms|[hjdskm]|[eè]me|ère|er|th|st|nd|rd)
    | \d{1,2}[h:]\d\d | \d{1,4}[/.-]\d\d?[/.-]\d{1,4}(?:T.*)? | \d\d/\d{4} | 24h?/\d+ | min-?\d+ | (?-i:[A-Z]{2,5})-\d{4}-\d+
    | \#[0-9a-f]{6} | \d+[.,]\d+ | \d+-\d\d? )""",
    re.VERBOSE | re.IGNORECASE,
)
# What stands in a password's place to describe it or to say where it is.
_DESCRIPTION = re.compile(
    r"""(?: (?-i:\w[a-zà-ÿ]+|[A-ZÀ-Þ]+)(?:ed|ing|[ae]nte?s?|ate|ous|ful|ary|ic|eux|where|[ai]ble|ory|al|ly|ive|less|[ts]ions?|ments?|aires?|oires?|ée?s?|ifs?|els?|elles?|iques?|ity)
    | none|null|true|false|undefined|empty|blank|unknown|unset|hidden|same|other|default|strong|weak|medium|short|long
    | string|text|number|boolean|integer|varchar|object|input|field|error|invalid|wrong|correct|incorrect|valid|reset
    | never|always|later|below|above|secure|private|unique|random|change|forgot|forgotten|show|hide|enter|confirm
    | vault|safe|keychain|bitwarden|dashlane|keeper|passbolt|vaultwarden|enpass|roboform|lockself|google|apple|icloud
    | microsoft|chrome|firefox|manager|owner|admin|staff|email|phone|paper|notebook|envelope|offline|passkey|yubikey
    | aucune?|néant|vide|inconnue?|idem|même|autre|fort|faible|moyen|court|requis|texte|champ|erreur|invalide|valide
    | jamais|toujours|secrète|secret|perdu|défini|fourni|transmis|choisi|connu|interdit|robuste|complexe|libre|inutile
    | coffre|trousseau|carnet|cahier|enveloppe|papier|gérante?|patronne|patron|comptable|équipe|courriel|téléphone
    | \w+(?:ifier|iser|érer|irmer)|changer|demander|afficher|masquer|saisir|entrer|définir|choisir|créer|renouveler
    | contraseña|passwort|wachtwoord|senha|include|omit|inherit|nothing|done|okay|faux|vrai|fait|absent|present
    | ailleurs|conforme|obsol[eè]te|compromis|éphémère|insecure|standard|forbidden|critical|everything|complex )""",
    re.VERBOSE | re.IGNORECASE,
)
_FUNCTION_WORD = re.compile(
    r"""\b(?:the|a|an|in|on|of|to|for|by|at|is|and|or|not|no|with|from|your|ask|see|must|too|per|words?|pass\w*
    |le|la|les|l|un|une|de|des|du|d|dans|sur|par|pour|au|aux|à|est|et|ou|pas|non|avec|chez|votre|voir|trop|mots?)\b""",
    re.VERBOSE | re.IGNORECASE,
)
_PUBLIC_IDENTIFIER = re.compile(
    r"""(?:pk[_.]|pub[_-]|public|phc_|sb_publishable_|6L[\w-]{38}$|0x4A|G-|GTM-|UA-|AW-|ca-pub-|AAAA[BC]3Nza|SHA256
    |(?:pi|ch|cus|sub|in|price|prod|acct|evt|tr|txn|po|pm|cs|tok|req|ord)_)""",
    re.VERBOSE,
)
_CAMEL_CASE = re.compile(r"[A-Z]?[a-z]+(?:[A-Z][a-z]{2,}|[A-Z]{2,4}[a-z]{3,}|Id|To|[A-Z]{2,3}$)*")
_NAME_PART = re.compile(
    rf"{_CAMEL_CASE.pattern}\d{{0,2}}|[A-Z]{{1,14}}\d{{0,4}}|\d{{1,3}}[a-z]{{1,2}}|\d{{0,8}}"
)
_WORD = re.compile(r"[^\W\d_]{4,40}|[A-Z][a-z]{3,}[._-][A-Z][a-z]{3,}")
_WORDS = re.compile(r"[^\W\d_]+(?:(?:[ ][^\W\d_]+){2,23}|(?:[.-][^\W\d_]+){3,23})|\w{4,}(?:-[^\W\d_]{4,}){2}")
_PIN = re.compile(r"[#*]?(?:\d{4,10}|\d\d(?:[ .-]\d\d){1,3}|\d(?:[ -]\d){3,7}|\d{3,4}[ -]\d{3,4})[#*]?")
_DOOR_CODE = re.compile(r"(?=(?:\D*\d){3})[\dA-D#*]{4,8}")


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


def could_be_password(value: str) -> bool:
    """A bare word, which is a password only where nothing else could stand."""
    word = value.rstrip("!?")
    if _is_harmless(word) or re.search("pass|pwd|secret", word, re.IGNORECASE):
        return False
    return bool(_WORD.fullmatch(word) and not _DESCRIPTION.fullmatch(word) and not _FUNCTION_WORD.match(word))


def looks_like_passphrase(value: str) -> bool:
    if not _WORDS.fullmatch(value) or _is_harmless(value):
        return False
    return len(_FUNCTION_WORD.findall(value)) * 4 <= len(re.findall("[ .-]", value))


def looks_like_pin(value: str) -> bool:
    return bool(_PIN.fullmatch(value) or _DOOR_CODE.fullmatch(value))

"""Secrets that their form gives away: vendors' keys, tokens, private keys, credentials in URLs."""

import re
import string
from collections.abc import Iterator

from office.guard.findings import Hit
from office.guard.text import Text
from office.guard.values import is_placeholder, is_placeholder_key

# Keys are looked for in long unbroken runs only, which prose has few of. Searching a mask of the text for
# a literal finds those runs ten times faster than a character class does.
_KEY_ALPHABET = (string.ascii_letters + string.digits + "_-+/=.:~$").encode()
_MASK = bytes(ord("k" if byte in _KEY_ALPHABET else " ") for byte in range(256))
_LONG_RUN = re.compile(b"k" * 19 + b"k*")

_UNMISTAKABLE = re.compile(
    r"""
      clsr_(?:[a-z0-9]{8}|oauth)_[A-Za-z0-9]{40}
    | eyJ(?<![A-Za-z0-9]eyJ)[\w-]{8,500}+\.[\w-]{8,}+\.[\w-]{8,}
    # Cloud and hosting: AWS, Google, DigitalOcean, Scaleway, Netlify, Fly, Heroku, Supabase, Vault...
    | AKIA[A-Z0-9]{16}(?![a-z0-9]{0,8}[A-Z+/][A-Za-z0-9+/]{30})  # not in the middle of base64
    | AIzaSy[\w-]{30,} | GOCSPX-[\w-]{20,} | ya29\.[\w.-]{30,} | do[opr]_v1_[0-9a-f]{40,}
    | nfp_[A-Za-z0-9]{30,} | fm2_[\w+/=]{40,} | fo1_[\w-]{40,} | HRKU-[\w-]{30,} | sbp_[A-Za-z0-9]{30,}
    | sb_secret_[\w-]{20,} | hvs\.[\w-]{24,} | dp\.(?:pt|st|sa|ct)\.[\w.-]{30,}
    | pscale_(?:tkn|pw)_[\w.-]{30,} | vc[pik]_[A-Za-z0-9]{40,}
    | AGE-SECRET-KEY-1[A-Z0-9]{40,} | tskey-[a-z]+-[\w-]{20,} | glsa_\w{30,} | sntry[su]_[\w+/=]{30,}
    # Code hosting and registries
    | gh[pousr]_[A-Za-z0-9]{30,} | github_pat_\w{30,} | gl(?:pat|ptt|dt|rt)-[\w-]{20,} | ATBB[A-Za-z0-9]{28,}
    | AT[AC]TT3[\w=-]{30,} | npm_[A-Za-z0-9]{34,} | pypi-Ag[\w-]{30,} | dckr_pat_[\w-]{20,}
    # Payment: Stripe, Square, Braintree, Paystack, Flutterwave, Wave, Paddle, SumUp
    | sk_(?:live|test|prod)_[A-Za-z0-9]{16,} | rk_(?:live|test|prod)_[A-Za-z0-9]{16,}
    | whsec_[A-Za-z0-9+/=]{20,}
    | sq0(?:atp|csp)-[\w-]{20,} | access_token\$production\$[\w$]{20,} | FLWSECK[\w-]{20,}
    | wave_[a-z]{2}_prod_[\w-]{20,} | pdl_(?:live|sdbx)_apikey_\w{20,} | sup_sk_[A-Za-z0-9]{20,}
    # E-mail: SendGrid, Brevo, MailerSend
    | SG\.[\w-]{16,40}\.[\w-]{30,} | x(?:key|smtp)sib-[A-Za-z0-9-]{30,} | mlsn\.[A-Za-z0-9]{30,}
    # Chat and automation: the address of a webhook is its key
    | xox[abceoprs][.-][A-Za-z0-9.-]{20,} | xapp-\d-[A-Za-z0-9-]{20,}
    | hooks\.slack\.com/(?:services|workflows|triggers)/[A-Za-z0-9/]{1,60}/[A-Za-z0-9]{20,}
    | discord(?:app)?\.com/api/webhooks/\d+/[\w-]{30,} | webhook\.office\.com/webhookb2/[\w-]{30,}
    | hooks\.zapier\.com/hooks/catch/\d{4,}/(?!abc)\w{5,} | hook\.\w{1,6}\.make\.com/[a-z0-9]{24,}
    # Shop, CRM and office: Shopify, HubSpot, Notion, Linear, Figma, Typeform, Postman, Contentful
    | shp(?:at|ca|pa|ss)_[A-Za-z0-9]{30,} | pat-(?:na|eu|ap)\d-[0-9a-f-]{30,} | ntn_[A-Za-z0-9]{36,}
    | secret_[A-Za-z0-9]{40,} | lin_(?:api|oauth)_[A-Za-z0-9]{30,} | figd_[\w-]{30,} | tfp_\w{40,}
    | PMAK-[0-9a-f-]{40,} | CFPAT-[\w-]{40,}
    # AI: Anthropic, OpenAI, OpenRouter, Groq, Perplexity, Hugging Face, Pinecone, Tavily, Apify
    | sk-(?:ant-[a-z]{3,5}\d\d|proj|svcacct|admin|or-v1)-[\w-]{20,}
    | gsk_[A-Za-z0-9]{40,} | pplx-[A-Za-z0-9]{40,}
    | hf_[A-Za-z0-9]{30,} | pcsk_\w{40,} | tvly-[A-Za-z0-9-]{30,} | apify_api_[A-Za-z0-9]{30,}
    """,
    re.VERBOSE | re.ASCII,
)
# Forms that turn up by chance inside longer identifiers, so they count only as a whole word.
_WHOLE_WORD = re.compile(
    r"""(?<![A-Za-z0-9])(?:
      (?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16} | SCW[A-Z0-9]{17}         # AWS, Scaleway
    | AIza[\w-]{35} | 1//0[\w-]{40,200}                             # Google
    | [\w~.]{3}\dQ~[\w~.-]{31,34}                                   # Microsoft Entra
    | sk[-_](?:ant-|None-)?[A-Za-z0-9]{32,200} | sk\.eyJ[\w.-]{40,400}  # OpenAI and its imitators, Mapbox
    | xai-[A-Za-z0-9]{60,200} | r8_[A-Za-z0-9]{35,40}               # xAI, Replicate
    | re_[A-Za-z0-9]{8}_[A-Za-z0-9]{20,40}                          # Resend
    | key-[a-z0-9]{32} | [0-9a-f]{32}-[0-9a-f]{8}-[0-9a-f]{8}       # Mailgun
    | [0-9a-f]{32}-us\d{1,2}                                        # Mailchimp
    | (?<![_-])(?:live|test|access)_[A-Za-z0-9]{30,40} | (?<![_-])live_[\w-]{40}  # Mollie, GoCardless
    | (?<![+/])EAA[A-Za-z0-9]{58,400}(?![+/=]) | EAAA[\w-]{60}      # Meta, Square
    | SK[0-9a-f]{32} | AC[0-9a-f]{32}:[0-9a-f]{32}                  # Twilio
    | [0-9a-f]{8}-[0-9a-f-]{27}:fx                                  # DeepL
    | (?:bot)?\d{8,10}:(?:AA[\w-]{30,36}|[\w-]{35})                 # Telegram
    | [MNO][A-Za-z0-9]{23,27}\.[\w-]{6}\.[\w-]{27,40}               # Discord
    | c[ks]_[0-9a-f]{40} | pk_[0-9a-f]{34} | pk_\d{4,10}_[A-Z0-9]{32}   # WooCommerce, Klaviyo, ClickUp
    | pat[A-Za-z0-9]{14}\.[0-9a-f]{64}                              # Airtable
    | sl\.(?:u\.)?[\w-]{100,2000} | rnd_[A-Za-z0-9]{28,32}          # Dropbox, Render
    | 1000\.[0-9a-f]{32}\.[0-9a-f]{32}                              # Zoho
    | AAAA[\w-]{7}:APA91b[\w-]{100,200}                             # Firebase
    | AQE[\w+/]{60,200}={0,2}-[\w+/]{43}=                           # Adyen
    | [12]/\d{13,20}(?:/\d{13,20})?:[0-9a-f]{32} | ATTA[0-9A-Za-z]{64,76}   # Asana, Trello
    | fc-[0-9a-f]{32} | md-(?=[a-z\d]*[A-Z])[A-Za-z0-9]{22}         # Firecrawl, Mandrill
    | phx_[A-Za-z0-9]{40,60} | cal_live_[0-9a-f]{32}                # PostHog, Cal.com
    )(?![A-Za-z0-9])""",
    re.VERBOSE | re.ASCII,
)
_KINDS_BY_PREFIX = {"clsr_": "classeur_token", "eyJ": "jwt", "AGE-": "private_key"}

_PRIVATE_KEY = re.compile(
    r"""(?: PRIVATE[ ]KEY(?:[ ]BLOCK)?[ ]?-{3,5} (?:\s{1,9}[\w-]{4,12}:[ ][^\n]{1,80}){0,3}
          | Private-Lines:[ ]\d+ )
        [\s>"',+]{0,20} (?P<body>[A-Za-z0-9+/=]{20,})""",
    re.VERBOSE,
)
_REST_OF_PRIVATE_KEY = re.compile(
    r"""[\s"',+/=A-Za-z0-9]{0,13000}+ -{3,5}[ ]?END[A-Z\d ]{1,40}-{3,5}
    | (?:[\s"',]{1,20}[A-Za-z0-9+/=]{20,}){1,200}""",
    re.VERBOSE,
)
# Each with a word that must be in the text, which is cheaper to look for.
_CREDENTIALS = {
    "://": re.compile(
        r"""://(?P<user>[^\s:/"'<>]{0,100}+):(?!(?:\d{1,5}|port)[/?\#])
        (?P<password>[^\s"'`@]{4,200}+(?:@[^\s"'`@/,]{1,60}+(?=@))*)@[\w\[]""",
        re.VERBOSE,
    ),
    "@git": re.compile(r"://(?P<user>)(?P<password>\w{32,200}+)@git"),
    "curl ": re.compile(r"""-(?:u|-user)[ =]["']?(?P<user>[\w.@/-]{1,80}+):(?P<password>[^\s"'`]{6,200})"""),
    " -u ": re.compile(r"""(?P<user>) -u ["']?(?P<password>[\w-]{24,200}+):(?![^\s"'])"""),
    "mysql": re.compile(r"""-u ?(?P<user>\w{1,40}) -p["']?(?P<password>[^\s"'`]{6,200})"""),
    "sshpass": re.compile(r"""sshpass -p ?(?P<user>)["']?(?P<password>[^\s"'`]{6,200})"""),
    "IDENTIFIED": re.compile(r"IDENTIFIED BY (?P<user>)'(?P<password>[^\s']{6,200})'"),
    "auth=(": re.compile(r"""auth=\(["'](?P<user>[^"']{1,80})["'], ?["'](?P<password>[^\s"']{6,200})"""),
    "WIFI:": re.compile(r"S:(?P<user>[^;\n]{1,40});(?:T:\w{1,6};)?P:(?P<password>[^;\n]{8,63});"),
}


def find_keys(text: Text) -> Iterator[Hit]:
    for run in _LONG_RUN.finditer(text.latin.translate(_MASK)):
        is_embedded_file = text.folded.endswith(";base64,", 0, run.start())
        if is_embedded_file and text.plain.find("_", *run.span()) < 0:
            continue
        for pattern in (_UNMISTAKABLE, _WHOLE_WORD):
            for key in pattern.finditer(text.plain, *run.span()):
                if not is_placeholder_key(key[0]):
                    yield Hit(key.start(), _kind(key[0]), key[0].rstrip("."))


def find_private_keys(text: Text) -> Iterator[Hit]:
    """A header with no key under it is only talk about keys."""
    if "private" in text.folded:
        for key in _PRIVATE_KEY.finditer(text.plain):
            if not is_placeholder_key(key["body"]):
                # A key's first line is much the same in all keys of a type, so the value takes in the rest.
                body = text.plain[key.start("body") : key.end() + 400].partition("--")[0]
                start, end = _block_around(text, key)
                yield Hit(start, "private_key", "".join(body.split()), end)


def _block_around(text: Text, key: re.Match[str]) -> tuple[int, int]:
    header = re.search(r"-*begin [a-z\d ]*$", text.before(key.start(), 40))
    rest = _REST_OF_PRIVATE_KEY.match(text.plain, key.end())
    return key.start() - (len(header[0]) if header else 0), (rest or key).end()


def find_credentials(text: Text) -> Iterator[Hit]:
    for clue, pattern in _CREDENTIALS.items():
        if clue in text.plain:
            for login in pattern.finditer(text.plain):
                if not is_placeholder(login["password"]) and login["password"] != login["user"]:
                    kind = "url_credentials" if login[0].startswith("://") else "password"
                    yield Hit(login.start("password"), kind, login["password"])


def _kind(key: str) -> str:
    return next((kind for prefix, kind in _KINDS_BY_PREFIX.items() if key.startswith(prefix)), "api_key")

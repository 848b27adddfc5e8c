"""From text to words, and from a word to the terms that stand for it."""

import re
import threading
import unicodedata
import zlib
from functools import lru_cache

import Stemmer

from office.text import fold

# Chinese and Japanese put no space between words, and Korean none before its particles.
_UNSPACED = (
    "\u3005\u3041-\u3096\u30a1-\u30fa\u30fc\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7a3\uf900-\ufaff"
    "\uff66-\uff9f\U00020000-\U000323af"
)
UNSPACED_RUN = re.compile(f"[{_UNSPACED}]+")
# An endless word is cut into pieces, which keeps the cache of stems small.
_WORD_PIECE = re.compile(r"[^\W_]{1,40}")

_french, _english = Stemmer.Stemmer("french", 0), Stemmer.Stemmer("english", 0)
_stemmers_lock = threading.Lock()


def words_in(text: str) -> list[str]:
    """In order. In a script without spaces, each character counts as a word."""
    if not text.isascii():
        text = UNSPACED_RUN.sub(lambda run: f" {' '.join(_full_width(run[0]))} ", _composed(text))
    return _WORD_PIECE.findall(text.lower())


def pairs_in(text: str) -> list[str]:
    """Each two neighbouring characters of a script without spaces: they find its words with no dictionary."""
    runs = [] if text.isascii() else map(_full_width, UNSPACED_RUN.findall(_composed(text)))
    return [run[start : start + 2] for run in runs for start in range(len(run) - 1)]


def folded_word(word: str) -> str:
    return _forms(word)[0]


def terms_of(word: str) -> list[str]:
    return _forms(word)[1].split()


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _full_width(run: str) -> str:
    return unicodedata.normalize("NFKC", run)


@lru_cache(maxsize=30_000)
def _forms(word: str) -> tuple[str, str]:
    """French is stemmed both before and after folding: people type “reserve” for “réservée”, and each
    order alone misses many such pairs."""
    if UNSPACED_RUN.match(word):
        return word, _plain(word)
    folded = fold(word)
    with _stemmers_lock:
        stems = {fold(_french.stemWord(word)), _french.stemWord(folded), _english.stemWord(folded)}
    return folded, " ".join(sorted(map(_plain, stems)))


def _plain(stem: str) -> str:
    """Letters and digits that start with a letter: neither database can split or reread that."""
    if stem.isascii() and stem.isalnum():
        return stem if stem[0].isalpha() else f"zqn{stem}"
    return f"zq{zlib.crc32(stem.encode()):x}"

"""From text to the terms that the index holds."""

import re
import threading
import unicodedata
import zlib
from functools import lru_cache

import Stemmer

from office.text import fold

# An endless word is cut into pieces, which keeps the cache of stems small.
_WORD_PIECE = re.compile(r"[^\W_]{1,40}")
_HEADING = re.compile(r"^# +(.{1,200})", re.MULTILINE)
# Words of the path, and of the title or description, are indexed again under these marks, to rank higher.
IN_PATH, IN_TITLE = "zqp", "zqt"

_french, _english = Stemmer.Stemmer("french", 0), Stemmer.Stemmer("english", 0)
_stemmers_lock = threading.Lock()


def words_in(text: str) -> list[str]:
    text = text if text.isascii() else unicodedata.normalize("NFC", text)
    return _WORD_PIECE.findall(text.lower())


def indexed_text(path: str, description: str, body: str) -> tuple[str, str]:
    """The file's terms, and its folded words in order."""
    heading = _HEADING.search(body)
    path_words = words_in(path.rpartition(".")[0])
    title_words = words_in(f"{heading[1] if heading else ''} {description}")
    prominent = [
        mark + term
        for mark, words in ((IN_PATH, path_words), (IN_TITLE, title_words))
        for word in words
        for term in terms_of(word)
    ]
    folded, terms = zip(*map(_forms, words_in(path) + words_in(body)), strict=True)
    return " ".join([*prominent, *terms]), f" {' '.join(folded)} "


def folded_word(word: str) -> str:
    return _forms(word)[0]


def terms_of(word: str) -> list[str]:
    return _forms(word)[1].split()


@lru_cache(maxsize=30_000)
def _forms(word: str) -> tuple[str, str]:
    """French is stemmed both before and after folding: people type “reserve” for “réservée”, and each
    order alone misses many such pairs."""
    folded = fold(word)
    with _stemmers_lock:
        stems = {fold(_french.stemWord(word)), _french.stemWord(folded), _english.stemWord(folded)}
    return folded, " ".join(sorted(map(_plain, stems)))


def _plain(stem: str) -> str:
    """Letters and digits that start with a letter: neither database's tokeniser can split or reread that."""
    if stem.isascii() and stem.isalnum():
        return stem if stem[0].isalpha() else f"zqn{stem}"
    return f"zq{zlib.crc32(stem.encode()):x}"

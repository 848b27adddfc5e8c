"""What a searcher typed, as words and phrases. Nothing but quotes is syntax."""

import re
from dataclasses import dataclass

from dossier.search.terms import words_in

MOST_WORDS = 24
_QUOTED = re.compile(r'"([^"]*)"|“([^”]*)”|«([^»]*)»')
# They would make a question match only the longest files. A query of nothing else keeps them.
_FILLER_WORDS = """
    a about an and any are aren as at be by can could did didn do does doesn for from get has have how i
    if in into is isn it its ll me my not of on or our re s should so t than that the their them there
    these they this to us ve want was we were what when where which who why will with would you your
    à ai au aux avec c ce ces cet cette comment d dans de des dois doit du elle en est et faire faut il
    ils j je l la le les leur lui m ma mes mon n ne nos notre nous ou où par pas peut peux pour pourquoi
    qu quand que quel quelle quelles quels qui quoi sa se ses son sont sur ta te tes tu un une vos
    votre vous y
"""
_FILLERS = frozenset(_FILLER_WORDS.split())


@dataclass(frozen=True)
class Query:
    words: list[str]
    phrases: list[list[str]]

    @property
    def phrase_words(self) -> list[str]:
        return list(dict.fromkeys(word for phrase in self.phrases for word in phrase))[:MOST_WORDS]


def parse_query(text: str) -> Query:
    phrases = [words for quoted in _QUOTED.findall(text) if (words := words_in("".join(quoted)))]
    words = list(dict.fromkeys(words_in(text)))
    # Judged as typed, so that “thé” is not taken for “the”.
    telling = [word for word in words if word not in _FILLERS]
    return Query((telling or words)[:MOST_WORDS], phrases[:MOST_WORDS])

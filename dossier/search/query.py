"""What a searcher typed, as words and phrases. Nothing but quotes is syntax."""

import re
from dataclasses import dataclass

from dossier.search.terms import pairs_in, words_in

MOST_WORDS = 24
LONGEST_PHRASE = 200
_QUOTED = re.compile(r'"([^"]*)"|“([^”]*)”|«([^»]*)»|「([^」]*)」')
_ACRONYM = re.compile(r"\b[A-Z]{2,3}\b")
# Questions are full of them and notes are not, so they would pass for rare and telling words.
# A query of nothing else keeps them.
_FILLER_WORDS = """
    a about after am an and any anyone anything are aren as at be been before being but by can could did
    didn do does doesn doing don for from get gets getting got had has have he her here him his how i if
    in into is isn it its just ll m many me might much must my need not of on or our re s she should so
    some someone something t than that the their them then there these they this those to us ve want was
    we were what when where which while who whom whose why will with would you your
    à ai as au aux avec avez avoir avons c ça ce cela ces cet cette chez combien comment d dans de des
    devons dois doit doivent dont du elle elles en es est et être faire fais fait faut il ils j je l la
    laquelle le lequel les leur leurs lui m ma mais me mes moi mon n ne nos notre nous ont ou où par pas
    peut peuvent peux pour pourquoi pouvez pouvons puis qu quand que quel quelle quelles quelqu quels qui
    quoi sa se ses si sommes son sont suis sur ta te tes tu un une veut veux vos votre voudrais vous y
"""
_FILLERS = frozenset(_FILLER_WORDS.split())


@dataclass(frozen=True)
class Query:
    words: list[str]
    phrases: list[list[str]]
    # A word or two, rather than a question.
    is_keywords: bool


def parse_query(text: str) -> Query:
    quotations = [words_in("".join(quoted)) for quoted in _QUOTED.findall(text)]
    phrases = [words[:LONGEST_PHRASE] for words in quotations if words]
    pairs = pairs_in(text)
    paired = set("".join(pairs))
    words = list(dict.fromkeys([word for word in words_in(text) if word not in paired] + pairs))
    # Judged as typed, so that “thé” is not taken for “the”, nor “AI” for “ai”.
    acronyms = [] if text.isupper() else [word.lower() for word in _ACRONYM.findall(text)]
    telling = [word for word in words if word not in _FILLERS or word in acronyms]
    return Query((telling or words)[:MOST_WORDS], phrases[:MOST_WORDS], is_keywords=len(words) <= 2)

import time

import pytest

from desk.leaks.purge import purge_version
from dossier.models import Embedding
from dossier.search import embedding, meaning
from dossier.search.embedding import embed_files
from dossier.search.passages import LENGTH, passages_of
from tests.support.embeddings import StandInEndpoint

FILLER = "".join(f"## Part {number}\n" + f"Filler{number} text. " * 50 + "\n\n" for number in range(4))


@pytest.fixture
def endpoint(settings, monkeypatch):
    endpoint = StandInEndpoint()
    settings.CLASSEUR_EMBEDDINGS_URL = endpoint.url
    settings.CLASSEUR_EMBEDDINGS_MODEL, settings.CLASSEUR_EMBEDDINGS_KEY = "small", "open sesame"
    monkeypatch.setattr(embedding, "_retries", {})
    yield endpoint
    endpoint.close()


@pytest.fixture
def found(api):
    def found(query):
        answer = api.ok("read", search=query)
        return answer["meaning"], [result["path"] for result in answer["results"]]

    return found


def test_meaning_is_off_until_an_endpoint_is_set(write, found):
    write("a.md", "kiln")
    embed_files()
    assert (found("oven"), found("")) == (("off", []), ("off", []))


def test_a_file_is_found_in_other_words_once_it_is_embedded(api, endpoint, write, found):
    write("a.md", FILLER + "## Firing\nkiln kiln kiln")
    assert endpoint.requests == []
    assert (found("oven"), found("kiln")) == (("indexing", []), ("indexing", ["a.md"]))
    embed_files()
    assert found("oven") == ("on", ["a.md"])
    assert api.ok("read", search="oven")["results"][0]["offset"] > len(FILLER) - LENGTH
    sent = {(request["path"], request["model"], request["key"]) for request in endpoint.requests}
    assert sent == {("/v1/embeddings", "small", "Bearer open sesame")}


def test_keywords_and_phrases_stay_ahead_of_meaning(endpoint, write, found):
    write("near.md", "kiln kiln kiln")
    write("exact.md", FILLER + "Filler. " * 40 + "The oven.")
    embed_files()
    assert found("oven")[1] == ["exact.md", "near.md"]
    assert found('"oven"')[1] == ["exact.md"]


def test_meaning_chooses_between_files_that_have_the_same_words(endpoint, write, found):
    write("a.md", "Clean floor floor")
    write("b.md", "Clean kiln kiln")
    write("c.md", "---\nvalid_until: 2020-01-01\n---\nClean" + " kiln" * 20)
    embed_files()
    assert found("How do I clean the oven?")[1] == ["b.md", "a.md", "c.md"]


def test_the_signs_find_the_closest_among_many_files(endpoint, write, found, monkeypatch):
    monkeypatch.setattr(meaning, "NUMBERS_COMPARED", 2 * endpoint.dimensions)
    monkeypatch.setattr(meaning, "SAMPLE", 2)
    for number in range(20):
        write(f"n{number}.md", "kiln" if number == 13 else f"subject{number}")
    embed_files()
    assert found("oven")[1] == ["n13.md"]


def test_vectors_follow_a_change_a_move_and_a_deletion(api, endpoint, write, found):
    write("a.md", "kiln")
    embed_files()
    write("a.md", "leave", 1)
    assert found("oven") == ("indexing", [])
    api.ok("move_file", path="a.md", to="b.md", base_version=2, note="Test")
    embed_files()
    assert (found("oven"), found("vacation")) == (("on", []), ("on", ["b.md"]))
    api.ok("delete_file", path="b.md", base_version=1, note="Test")
    assert found("vacation") == ("on", [])
    assert not Embedding.objects.filter(entry__file__deleted=True)


def test_a_sites_pages_are_embedded_and_not_its_code(api, endpoint, found):
    files = {"index.html": "<p>kiln</p>", "style.css": "p { color: teal }"}
    api.ok("deploy_site", site="shop", files=files, base_version=0, note="Test")
    embed_files()
    assert found("oven") == ("on", ["sites/shop/index.html"])
    assert "teal" not in "".join(endpoint.texts)


def test_only_the_passages_that_changed_are_sent_again(endpoint, write):
    write("a.md", FILLER)
    embed_files()
    endpoint.requests.clear()
    write("a.md", FILLER.replace("Part 1", "Part one"), 1)
    embed_files()
    embed_files()
    assert ["Part one" in text for text in endpoint.texts] == [True]


@pytest.mark.parametrize("is_current", [True, False])
def test_a_purge_leaves_no_vector_of_the_text(owner, endpoint, write, is_current):
    write("a.md", "kiln")
    embed_files()
    if not is_current:
        write("a.md", "leave", 1)
    purge_version(actor=owner, path="a.md", version=1)
    assert not Embedding.objects.filter(entry__file__key="a.md")


def test_a_text_that_changed_while_the_endpoint_worked_gets_no_vector(endpoint, write, found, monkeypatch):
    embed_files()
    write("a.md", "kiln")

    def change_the_file(vector):
        write("a.md", "leave", 1)
        endpoint.interfere = lambda handler, texts: handler.answer("", 503)
        return b""

    monkeypatch.setattr(embedding, "signs_of", change_the_file)
    embed_files()
    assert not Embedding.objects.filter(entry__file__key="a.md")


@pytest.mark.parametrize("change", ["name", "size"])
def test_another_model_gets_its_own_vectors(endpoint, settings, write, found, change):
    write("a.md", "kiln")
    embed_files()
    if change == "name":
        settings.CLASSEUR_EMBEDDINGS_MODEL = "large"
    else:
        endpoint.dimensions = 501
    assert found("oven") == ("indexing", [])
    embed_files()
    assert found("oven") == ("on", ["a.md"])


@pytest.mark.parametrize(
    ("status", "body"),
    [
        (500, "Sorry"),
        (401, "{}"),
        (200, "<html>"),
        (200, '{"data": []}'),
        (200, '{"data": [{"embedding": []}]}'),
        (200, '{"data": [{"embedding": [NaN]}]}'),
        (200, '{"data": [{"embedding": "text"}]}'),
    ],
)
def test_search_goes_by_words_when_the_endpoint_answers_badly(endpoint, write, found, status, body):
    write("a.md", "kiln")
    endpoint.interfere = lambda handler, texts: handler.answer(body, status)
    embed_files()
    assert found("kiln") == ("off", ["a.md"])


def test_search_goes_by_words_when_the_endpoint_is_down(endpoint, write, found):
    write("a.md", "kiln")
    embed_files()
    endpoint.close()
    assert found("kiln") == ("off", ["a.md"])


def test_search_does_not_wait_for_an_answer_that_never_ends(endpoint, write, found, monkeypatch):
    def drip(handler, texts):
        handler.answer("")
        while not endpoint.closing.wait(0.01):
            handler.wfile.write(b" ")
        return True

    write("a.md", "kiln")
    endpoint.interfere = drip
    monkeypatch.setattr(meaning, "SECONDS_TO_WAIT", 0.2)
    assert found("kiln") == ("off", ["a.md"])


def test_a_refused_text_holds_up_no_other_and_is_tried_again(endpoint, write, found, monkeypatch, caplog):
    write("a.md", "kiln")
    write("b.md", "leave")
    endpoint.interfere = lambda handler, texts: "leave" in texts[0] and handler.answer(texts[0], 400)
    embed_files()
    embed_files()
    assert found("oven") == ("indexing", ["a.md"])
    assert caplog.messages == [
        "Files are waiting for the embeddings endpoint: it answered with the status 400."
    ]

    endpoint.interfere = lambda handler, texts: False
    later = time.monotonic() + embedding.LONGEST_PAUSE
    monkeypatch.setattr(embedding, "monotonic", lambda: later)
    embed_files()
    assert found("vacation") == ("on", ["b.md"])


@pytest.mark.parametrize("body", [FILLER, "word " * 999, "x" * 2000, "予約です。" * 500])
def test_passages_are_short_and_leave_nothing_out(body):
    texts = [passage.text.removeprefix("Title\n") for passage in passages_of("Title", body)]
    assert max(map(len, texts)) <= LENGTH
    assert "".join("".join(texts).split()) == "".join(body.split())


def test_an_idle_round_looks_at_no_file(endpoint, write, monkeypatch, django_assert_num_queries):
    monkeypatch.setattr(embedding, "monotonic", lambda: 0)
    write("a.md", "kiln")
    embed_files()
    embed_files()
    with django_assert_num_queries(1) as queries:
        embed_files()
    assert "dossier_" not in queries[0]["sql"]

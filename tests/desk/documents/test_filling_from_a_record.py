from urllib.parse import parse_qs, urlsplit

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from desk.documents.mail import as_text
from dossier.reading import find_file
from dossier.services import write_file
from dossier.starter import add_starter_templates
from tests.support import speak
from tests.support.browser import assert_fits

PAYMENT = {"label": "Wheel class", "amount": 1255.5, "date": "2027-03-15T14:30", "status": "paid"}


@pytest.fixture
def make_record(api):
    def make(data=PAYMENT, department="sales", **options):
        person = {"name": "Léa Martin", "email": "lea@example.com", "phone": "06 39 98 00 11"}
        arguments = {"module": department, "department": department, "person": person, **options}
        return api.ok("create_record", data=data, **arguments)["id"]

    return make


@pytest.fixture
def filled(owner, owner_client):
    def fill(record, body, path="templates/a.md"):
        write_file(actor=owner, path=path, body=body, base_version=0, note="Test")
        return owner_client.get(reverse("admin:record_document", args=[record, path]))

    return fill


def test_values_are_worded_in_the_companys_language_whatever_the_readers(
    owner, owner_client, make_record, filled
):
    speak(owner, "fr")
    owner_client.cookies["django_language"] = "en"
    record = make_record({**PAYMENT, "Âge (ans)": 7, "member": False, "lines": [{"n": 3, "price": 0.1}]})
    body = (
        '{{ amount }}|{{ date }}|{{ time }}|{{ person.phone }}|{{ record["Âge (ans)"] }}|{{ age_ans }}|'
        "{{ member }}{% if member %}!{% endif %}|{{ record.lines[0].price }}|"
        "{% for line in raw.lines %}{{ line.n | times: line.price | money }}{% endfor %}"
    )
    page = filled(record, body)
    assert " ".join(page.context["text"].split()) == (
        "1 255,50 €|15 mars 2027|14:30|06 39 98 00 11|7|7|Non|0,10 €|0,30 €"
    )
    assert "Open as an e-mail" in page.text


def test_an_amount_in_cents_follows_the_shape(api, make_record, filled):
    record = make_record({"amount": 5500, "date": "2027-03-15"})
    api.ok("describe_module", module="sales", shape={"amount": "amount", "unit": "cents"})
    assert filled(record, "{{ amount }} {{ record.amount }}").context["text"] == "€55.00 €55.00"


@pytest.mark.parametrize("path", ["templates/a.md", "templates/a.html"])
def test_values_stay_text(make_record, filled, path):
    typed = "<b>x</b> *y* | [z](https://example.com) {{ today }} &amp;\n# Next"
    page = filled(make_record({"label": typed}), "{{ label }}", path)
    assert page.context["text"] == typed
    assert not any(tag in page.context["frame"] for tag in ("<b>", "<em>", "<a", "<h1>"))


def test_missing_values_are_named_and_marked_unless_the_template_allows_for_them(make_record, filled):
    body = (
        "{{ person.name }} {{ record.size }} {{ note | upcase }} "
        "{% assign sum = raw.tax | plus: 1 %}{{ sum }} "
        '{{ room | default: "Studio" }}{% if time %} at {{ time }}{% endif %}'
    )
    page = filled(make_record({"note": " "}, person=None), body)
    assert page.context["missing"] == ["Customer’s name", "record.size", "note", "raw.tax"]
    assert page.context["text"] == "[Customer’s name] [record.size] [note] [raw.tax] Studio"
    assert "<mark>[note]</mark>" in page.context["frame"]


def test_a_loop_over_a_missing_list_is_pointed_out_unless_it_has_an_else(make_record, filled):
    body = (
        "{% for line in raw.lines %}{{ line }}{% endfor %} "
        "{% for extra in raw.extras %}{{ extra }}{% else %}None{% endfor %}"
    )
    page = filled(make_record({"note": "Hello"}), body)
    assert (page.context["missing"], page.context["text"]) == (["raw.lines"], "[raw.lines] None")


@pytest.mark.parametrize(
    ("body", "said"),
    [
        ("---\ntitle: A\n---\nHello\n{% iff a %}", "Near line 5, a tag"),
        ('{% include "manage.py" %}', "Near line 1, a tag"),
        ("\n{{ label | safe }}", "Line 2 uses a filter"),
        ("{{ amount | times: 2 }}", "a text in a sum"),
        ("{% for a in (1..999) %}{% for b in (1..999) %}.{% endfor %}{% endfor %}", "repeats too much"),
        ("{{ (1..9999999999) | join }}", "repeats too much"),
    ],
)
def test_a_broken_template_gets_a_plain_message(make_record, filled, body, said):
    assert said in filled(make_record(), body).context["problem"]


def test_a_broken_template_is_warned_of_when_proposed_and_when_written(api, owner, owner_client):
    new = {"path": "templates/a.md", "body": "{% if a %}", "base_version": 0}
    proposal = api.ok("propose", kind="change_set", changes=[new], note="Test")
    assert [warning["code"] for warning in proposal["warnings"]] == ["invalid_template"]
    assert "cannot be filled" in owner_client.get(proposal["url"]).text
    file = write_file(actor=owner, note="Test", **new).file
    assert "cannot be filled" in owner_client.get(file.get_absolute_url()).text


def test_the_confirmation_opens_as_an_e_mail_and_nothing_is_stored(owner, owner_client, make_record):
    add_starter_templates(actor=owner)
    url = reverse("admin:record_document", args=[make_record(), "templates/confirmation.md"])
    with CaptureQueriesContext(connection) as queries:
        address = urlsplit(owner_client.get(url).context["mail_address"])
    fields = parse_qs(address.query)
    assert (address.path, fields["subject"]) == ("lea@example.com", ["Your booking with Atelier Brumelle"])
    assert fields["body"][0].startswith(
        "Hello Léa Martin,\r\n\r\nYour booking is confirmed:\r\n\r\nWheel class\r\n"
    )
    # PostgreSQL reads many rows through a cursor.
    assert all(query["sql"].startswith(("SELECT", "DECLARE")) for query in queries)


def test_an_e_mail_keeps_lines_lists_and_addresses():
    html = '<style>a{}</style><p>A<br>B</p><ul><li>C</li><li><a href="https://example.com/d">D</a></li></ul>'
    assert as_text(html) == "A\nB\n\n- C\n- D (https://example.com/d)"


def test_the_document_alone_runs_loads_and_sends_nothing(owner_client, make_record, filled):
    record = make_record()
    body = '<script>a</script><img src="/admin/"><a href="/admin/">b</a><form action="/admin/"></form>'
    filled(record, body, "templates/a.html")
    page = owner_client.get(reverse("admin:record_print", args=[record, "templates/a.html"]))
    assert "/admin/" not in page.text
    assert "<script" not in page.text
    assert {"default-src 'none'", "sandbox allow-modals"} <= set(page["Content-Security-Policy"].split("; "))


def test_an_older_company_gets_the_starters_when_its_owner_asks(
    owner, owner_client, staff_client, make_record
):
    write_file(actor=owner, path="templates/receipt.html", body="Ours", base_version=0, note="Test")
    url = reverse("admin:add_starter_templates", args=[make_record()])
    assert staff_client.post(url).status_code == 403
    assert find_file("templates/confirmation.md") is None
    assert not owner_client.post(url, follow=True).context["can_add"]
    assert find_file("templates/receipt.html").body == "Ours"
    assert find_file("templates/confirmation.md").updated_by == owner


def test_a_receipt_is_printed_from_a_phone(open_page, owner, make_record):
    speak(owner, "fr")
    add_starter_templates(actor=owner)
    page = open_page(owner, width=390)
    page.goto(reverse("admin:record", args=[make_record()]))
    page.get_by_role("link", name="Imprimer ou envoyer").click()
    page.get_by_role("link", name="Reçu").click()
    page.wait_for_load_state()
    receipt = page.frame_locator("iframe").locator("main").inner_text()
    assert all(words in " ".join(receipt.split()) for words in ("Léa Martin", "15 mars 2027", "1 255,50 €"))
    assert_fits(page)
    page.evaluate("frames[0].addEventListener('beforeprint', () => (window.printed = true))")
    page.get_by_role("button", name="Imprimer").click()
    page.wait_for_function("() => window.printed")
    page.get_by_role("link", name="Ouvrir le document seul").click()
    page.wait_for_url("**/print/**")
    assert page.evaluate("origin") == "null"
    assert page.pdf().startswith(b"%PDF")

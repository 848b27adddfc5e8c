import json

from django.urls import reverse

from dossier.reading import find_file
from dossier.services import write_file


def submit(client, name, **typed):
    form = client.get(reverse(name)).context["form"]
    shown = {field.name: field.value() for field in form if field.value() is not None}
    return client.post(reverse(name), {**shown, **typed})


def test_the_company_form_changes_only_what_was_typed(owner_client):
    submit(owner_client, "admin:company")
    assert find_file("company.json").version == 1
    before = json.loads(find_file("company.json").body)
    submit(owner_client, "admin:company", public_contacts="Wax: 01 99 00 12 34\r\n\r\nhelp@cirier-orval.fr")
    contacts = ["Wax: 01 99 00 12 34", "help@cirier-orval.fr"]
    assert json.loads(find_file("company.json").body) == {**before, "public_contacts": contacts}


def test_a_wrong_value_is_shown_beside_its_field(owner_client):
    assert list(submit(owner_client, "admin:company", phone="12").context["form"].errors) == ["phone"]


def test_the_brand_form_keeps_what_an_agent_added(owner, owner_client):
    brand = {"font": {"titles": "Lora"}, "mood": ["calm"]}
    write_file(actor=owner, path="brand.json", body=json.dumps(brand), base_version=0, note="Test")
    submit(owner_client, "admin:brand", tagline="Slow light")
    assert json.loads(find_file("brand.json").body) == {**brand, "tagline": "Slow light"}


def test_the_brand_form_survives_any_json(owner, owner_client):
    brand = {"note": {}, "base_version": [], "font": "\ud800", "tagline": "Two\nlines", "logo": 5}
    write_file(actor=owner, path="brand.json", body=json.dumps(brand), base_version=0, note="Test")
    submit(owner_client, "admin:brand", primary_color="#123")
    assert json.loads(find_file("brand.json").body) == {**brand, "primary_color": "#123"}

import pytest

from dossier.models import Site
from sites.posting import forms_in


@pytest.mark.parametrize(
    ("action", "modules"),
    [
        ("../forms/Réservations/", {"reservations"}),
        ("forms/r%C3%A9servations?from=home", {"reservations"}),
        ("/sites/main/forms/a", {"a"}),
        ("{site.shared_url}forms/a", {"a"}),
        ("{site.url}forms/a", {"a"}),
        ("/sites/other/forms/a", set()),
        ("https://elsewhere.example/forms/a", set()),
        ("//elsewhere.example/forms/a", set()),
        ("forms/${{name}}", set()),
    ],
)
def test_a_form_counts_if_it_posts_to_the_site_itself(action, modules):
    site = Site(name="main", host="www.brumelle.example")
    assert forms_in(site, [f'<form action="{action.format(site=site)}">']) == modules

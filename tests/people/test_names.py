import pytest

from people.names import is_variant, look_alike


@pytest.mark.parametrize(
    "names",
    [
        "Marie Dupont/DUPOND Marie",
        "Marie Dupont/M. Dupont",
        "Marie D./M. Dupont",
        "Marie Dupont/Dr Marie Dupont-Leroy",
        "Marie Dupont/Marie-Claire Dupont",
        "Éloïse Le Goff/Eloise Legoff",
        "Mathieu Lefevre/Matthieu Lefebvre",
        "Alex Roux/Alexandre Roux",
        "Jean-Pierre Roux/J.-P. Roux",
    ],
)
def test_a_name_has_variants(names):
    one, other = names.split("/")
    assert is_variant(one, other)
    assert is_variant(other, one)


@pytest.mark.parametrize(
    "names",
    [
        "Jean/Marie",
        "Jean/Jeanne",
        "Michel/Michèle",
        "Daniel/Danielle",
        "Paul/Pauline",
        "Julien/Julie",
        "Émile/Émilie",
        "Christian/Christine",
        "Léo/Léa",
        "Marie/Jean-Marie",
        "M./Mme",
    ],
)
def test_two_of_one_family_are_not_variants(names):
    one, other = (f"{name} Dupont" for name in names.split("/"))
    assert not is_variant(one, other)
    assert not is_variant(other, one)


@pytest.mark.parametrize(
    ("one", "other", "alike"),
    [
        ("Cathy Roux", "Catherine Roux", True),
        ("Marie Yoga", "Marie Dupont", True),
        ("Mike Roux", "Michael Roux", True),
        ("Jean Roux", "Marie Roux", False),
        ("ROUX Jean", "ROUX Marie", False),
    ],
)
def test_names_on_one_phone_are_worth_comparing_unless_they_are_relatives(one, other, alike):
    assert look_alike(one, other) == alike

"""What the owner had corrected on a card of the first release is its module's shape after the upgrade."""

import zipfile
from pathlib import Path

import pytest

from classeur.backups.restoring import restore_backup
from desk.dashboard.cards import cards_for
from desk.dashboard.services import settings_of
from office.company import current_company
from records.modules import get_module
from records.shapes.queries import shape_by, shape_of

FIXTURE = Path(__file__).parents[2] / "fixtures" / "home-format-1.zip"


@pytest.mark.django_db(transaction=True)
def test_corrections_become_the_owners_shape_and_archives_count(tmp_path):
    with zipfile.ZipFile(FIXTURE) as home:
        restore_backup(Path(home.extract("backups/whole.zip", tmp_path)))

    module = get_module("cautions")
    shape = shape_of(module)
    assert (shape.amount, shape.status, shape.unit) == ("somme", "etat", "cents")
    assert (shape.not_counted, shape.owed, shape.unsure) == (["rendue"], [], [])
    assert module.owner_keys == ["amount", "not_counted", "status", "unit"]
    assert module.shape["counted"] == ["recue"]
    assert get_module("cautions-archive-2025-01-01").archive_of == module
    assert shape_by(get_module("paiements")) == "guess"

    [card] = cards_for([settings_of(module)], current_company(), "all")
    # 25, and 10 in the archive. The 40 that were given back stay out.
    assert (card.overall.counted.amounts, card.overall.left_out.amounts) == ({"EUR": 35}, {"EUR": 40})
    assert card.settings.position == 2

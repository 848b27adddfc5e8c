import pytest

from office import throttle
from records.modules import create_module
from sites.services import open_form
from tests.dossier.sites.samples import PNG, SVG, deploy


@pytest.fixture(autouse=True)
def _no_calls_counted():
    throttle._shares.clear()


@pytest.fixture
def site(agent):
    files = {
        "index.html": "<h1>Café</h1>",
        "about/index.html": "About",
        "prices.html": "Prices",
        "app.js": "let a",
        "logo.svg": SVG.format(""),
        "logo.png": PNG,
    }
    return deploy(agent, files)


@pytest.fixture
def bookings(owner):
    return create_module(actor=owner, label="Bookings", department="sales")


@pytest.fixture
def form(owner, site, bookings):
    return open_form(actor=owner, site="main", module="bookings", notify=True)

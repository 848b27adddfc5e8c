"""A real Chromium on a live server. Any console error or request to another host fails the test."""

import os
import shutil
from urllib.parse import urlsplit

import pytest
from django.test import Client
from playwright.sync_api import sync_playwright

PHONE, DESKTOP = 390, 1360


@pytest.fixture(scope="module")
def browser():
    names = [os.environ.get("CLASSEUR_CHROMIUM", "chromium"), "chromium-browser", "google-chrome"]
    program = next(filter(None, map(shutil.which, names)), None)
    if program is None:
        (pytest.fail if os.environ.get("REQUIRE_TEST_TOOLS") else pytest.skip)(
            "No Chromium on PATH: browser tests need it."
        )
    # By module: Playwright's event loop would get in the way of tests that run their own.
    with sync_playwright() as playwright:
        chromium = playwright.chromium.launch(executable_path=program)
        yield chromium
        chromium.close()


@pytest.fixture
def open_page(browser, live_server, settings):
    """Opens a page whose relative addresses lead to the live server, signed in as `actor` if given."""
    settings.CLASSEUR_URL = live_server.url
    contexts, problems = [], []

    def watch(page):
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("request", lambda request: is_local(request.url) or problems.append(request.url))

    def is_local(url):
        return urlsplit(url).netloc in ("", urlsplit(live_server.url).netloc)

    def open_page(actor=None, *, width=DESKTOP, strict=True, **options):
        context = browser.new_context(
            base_url=live_server.url, viewport={"width": width, "height": 850}, **options
        )
        contexts.append(context)
        if actor:
            client = Client()
            client.force_login(actor.user)
            session = client.cookies[settings.SESSION_COOKIE_NAME]
            context.add_cookies([{"name": session.key, "value": session.value, "url": live_server.url}])
        page = context.new_page()
        if strict:
            watch(page)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []


def assert_fits(page):
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), f"{page.url} scrolls sideways"

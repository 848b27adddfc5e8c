"""Gives a form that is sent again the answer of its first sending, and runs no view for it.

Django masks the CSRF token afresh on each page that it renders. So two requests with the same token and
the same fields are one form sent twice, while someone who opens the page again starts a new one.

An answer may hold a session, an agent's token or typed text. It is encrypted with a key made from the
request, that random token included, so nothing that the server keeps can open it.
"""

import hashlib
import pickle
import threading
import time
from base64 import urlsafe_b64encode
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from cryptography.fernet import Fernet
from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.db import InterfaceError, OperationalError
from django.db.models import Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from office.models import Event
from office.repeats import sendings
from office.repeats.models import Sending
from office.threads import wait_aside

# Of a page's token. A script that sends the shorter cookie has no token of its own for each form.
MASKED_LENGTH = 64
# A form that changed nothing is soon run again, so that a reload shows how things stand.
DOUBLE_TAP = timedelta(seconds=10)
ANSWER_KEPT = timedelta(minutes=5)
# As long as a session, in which a forgotten tab can be reloaded.
SENDING_KEPT = timedelta(days=14)
# In seconds.
LONGEST_WAIT = 30.0
FIRST_PAUSE, LONGEST_PAUSE = 0.04, 0.32


@dataclass(frozen=True)
class Answer:
    response: HttpResponse
    # The sender's cookies before and after it: a second tap may come with either.
    browsers: tuple[list[str], list[str]]
    session_key: str | None

    def is_for(self, request: HttpRequest) -> bool:
        """Not for another browser, which it would sign in, nor once its session has ended."""
        return _browser(request.COOKIES) in self.browsers and (
            self.session_key is None or SessionStore().exists(self.session_key)
        )


class RepeatedFormMiddleware:
    """Stands above the session and the CSRF check, both of which the first sending may have renewed."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if not _is_from_a_page(request):
            return self.get_response(request)
        content = _content(request)
        key = sendings.digest("key", content).hex()
        seal = Fernet(urlsafe_b64encode(sendings.digest("seal", content)))
        try:
            if earlier := _claim_or_wait(key):
                return _answer_again(request, earlier, seal)
            last_event = Event.objects.aggregate(last=Max("id", default=0))["last"]
        except (OperationalError, InterfaceError):
            return render(None, "503.html", status=503)
        response = self.get_response(request)
        # What is done must be told, even if the disk has just filled up.
        with suppress(OperationalError, InterfaceError):
            if response.status_code >= 400 or response.streaming or "Content-Disposition" in response:
                # A failure may be tried again, and a download leaves its page open for another.
                sendings.release(key)
            else:
                _keep(request, response, key, seal, has_acted=_has_acted(request, response, last_event))
        return response


def _is_from_a_page(request: HttpRequest) -> bool:
    return (
        request.method == "POST"
        and settings.CSRF_COOKIE_NAME in request.COOKIES
        and len(request.POST.get("csrfmiddlewaretoken", "")) == MASKED_LENGTH
    )


def _content(request: HttpRequest) -> list[Any]:
    """Not the body itself, whose multipart boundary differs each time."""
    files = []
    for field, uploads in request.FILES.lists():
        for upload in uploads:
            checksum = hashlib.sha256()
            for chunk in upload.chunks():
                checksum.update(chunk)
            upload.seek(0)
            files.append([field, upload.name, checksum.hexdigest()])
    return [request.get_full_path(), list(request.POST.lists()), files]


def _browser(cookies: dict[str, str]) -> list[str]:
    return [cookies.get(name, "") for name in (settings.CSRF_COOKIE_NAME, settings.SESSION_COOKIE_NAME)]


def _claim_or_wait(key: str) -> Sending | None:
    deadline, pause = time.monotonic() + LONGEST_WAIT, FIRST_PAUSE
    while True:
        earlier = sendings.claim(key, lasting=SENDING_KEPT)
        if earlier is None or earlier.answer_expires_at or time.monotonic() > deadline:
            return earlier
        # The longest pause is spent aside, so that repeats of a slow form don't take all the threads.
        wait_aside(threading.Event().wait, pause)
        pause = min(2 * pause, LONGEST_PAUSE)


def _answer_again(request: HttpRequest, earlier: Sending, seal: Fernet) -> HttpResponse:
    if earlier.sealed_answer and earlier.answer_expires_at and earlier.answer_expires_at > timezone.now():
        # Pickled as in Django's page cache. Fernet opens only what this server sealed.
        answer: Answer = pickle.loads(seal.decrypt(bytes(earlier.sealed_answer)))
        if answer.is_for(request):
            return answer.response
    return render(None, "repeats/already_sent.html", {"sending": earlier}, status=409)


def _has_acted(request: HttpRequest, response: HttpResponse, last_event: int) -> bool:
    """False for a form that came back with an error or a preview, or that led to the sign-in page."""
    user = request.user
    return user.is_authenticated and (
        "Location" in response or Event.objects.filter(id__gt=last_event, actor=user.actor_id).exists()
    )


def _keep(request: HttpRequest, response: HttpResponse, key: str, seal: Fernet, *, has_acted: bool) -> None:
    after = request.COOKIES | {name: cookie.value for name, cookie in response.cookies.items()}
    answer = Answer(response, (_browser(request.COOKIES), _browser(after)), request.session.session_key)
    answer_for, lasting = (ANSWER_KEPT, SENDING_KEPT) if has_acted else (DOUBLE_TAP, DOUBLE_TAP)
    sendings.keep_answer(key, seal.encrypt(pickle.dumps(answer)), answer_for=answer_for, lasting=lasting)

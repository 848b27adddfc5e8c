"""A page that reads the whole company. When that takes long, it ends as a job, behind a progress page.

It may show what must never be stored, such as a value to purge. So it waits encrypted, with a key made
from the browser's CSRF cookie, which the server does not keep.
"""

import pickle
import threading
from base64 import urlsafe_b64encode
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import partial
from typing import Any

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import SimpleTemplateResponse
from django.urls import path
from django.utils import translation
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext_lazy as _

from office.admin.access import actor_of
from office.admin.pages import AdminView, Page
from office.company import company_locale, current_company
from office.jobs import running
from office.jobs.models import Job
from office.jobs.pages import get_job
from office.refusals import Refusal
from office.threads import wait_aside

# Up to here nothing is written, so a small company's pages never wait for a writer.
SECONDS_WITHOUT_A_JOB = 1


def answer_when_ready(request: HttpRequest, draw: Callable[[], HttpResponse]) -> HttpResponse:
    """`draw` must only read. Its page may be shown at another address, so its forms need an `action`."""
    if not running.has_workers.is_set():
        return draw()
    # The gateway empties the original once it has answered.
    request.META = dict(request.META)
    page: Future[HttpResponse] = Future()
    language = translation.get_language()

    def draw_aside() -> None:
        try:
            with company_locale(current_company()), translation.override(language):
                response = draw()
                page.set_result(
                    response.render() if isinstance(response, SimpleTemplateResponse) else response
                )
        except Exception as error:
            page.set_exception(error)
        finally:
            connection.close()

    threading.Thread(target=draw_aside, name="slow_page", daemon=True).start()
    if wait_aside(lambda seconds: bool(wait([page], seconds).done), SECONDS_WITHOUT_A_JOB):
        return page.result()
    arguments = {"address": request.get_full_path(), "is_a_get": request.method == "GET"}
    job = running.start_job(
        actor=actor_of(request), kind=SLOW_PAGE, arguments=arguments, secret=(page, _seal_of(request))
    )
    return redirect(job)


class SlowToGet(AdminView):
    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        draw: Callable[[], Any] = partial(super().dispatch, request, *args, **kwargs)
        return answer_when_ready(request, draw) if request.method == "GET" else draw()


def _seal_of(request: HttpRequest) -> Fernet:
    cookie = request.COOKIES.get(settings.CSRF_COOKIE_NAME) or request.COOKIES[settings.SESSION_COOKIE_NAME]
    return Fernet(urlsafe_b64encode(salted_hmac("slow page", cookie, algorithm="sha256").digest()))


def _work(job: Job) -> str:
    """After a restart there is no page. Whoever comes for it is sent to ask again."""
    if job.secret:
        page, seal = job.secret
        return str(seal.encrypt(pickle.dumps(page.result())).decode())
    if job.read_arguments()["is_a_get"]:
        return ""
    raise Refusal("not_found", _("Classeur was interrupted, and keeps nothing of what you had sent."))


SLOW_PAGE = running.register(
    running.JobKind("slow_page", _("A page that you asked for"), _work, "admin:slow_page", only_reads=True)
)


class SlowPage(Page):
    template_name = "jobs/download.html"
    title = SLOW_PAGE.title

    def get(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        job = get_job(self.actor, kwargs["id"], kind=SLOW_PAGE.name, status=Job.Status.DONE)
        try:
            # Fernet opens only what this server sealed.
            response: HttpResponse = pickle.loads(_seal_of(request).decrypt(job.read_result()))
        except InvalidToken:
            return redirect(job.read_arguments()["address"])
        # A browser that is given a file stays on the page before, which would say “under way” for ever.
        if "Content-Disposition" in response and "download" not in request.GET:
            return super().get(request, *args, **kwargs)
        return response


urlpatterns = [path("jobs/<uuid:id>/page/", SlowPage.as_view(), name="slow_page")]

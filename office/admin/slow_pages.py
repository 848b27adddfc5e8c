"""The preview of a large upload takes too long for a request, so a job works its answer out."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from typing import Any
from uuid import UUID, uuid4

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import SimpleTemplateResponse
from django.utils.translation import gettext_lazy as _

from office.admin.pages import AdminView
from office.admin.uploads import get_upload
from office.jobs.models import Job
from office.jobs.running import JobKind, register, start_job
from office.jobs.steps import counted
from office.models import Actor
from office.refusals import Refusal

# Even zipped, this much is checked within a few seconds.
MOST_BYTES_AT_ONCE = 50_000

# The messages for the page that a redirect leads to, each with its level.
Told = list[tuple[int, str]]

# By their job's secret. A request can't be stored, so a restart leads back to the preview.
_views: dict[str | None, Callable[[Job], Any]] = {}


class SlowWhenLarge(AdminView):
    """For a page about the upload in its address. The job's answer is shown at that same address."""

    job: Job | None = None

    def progress(self, rows: Sequence[Any]) -> Iterable[Any]:
        return counted(self.job, rows) if self.job else rows

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        if (id := _take_job_id(request)) and request.method == "GET":
            with suppress(Refusal, Http404, ValueError, KeyError):
                # Once it is imported, Back must not say that nothing is saved yet.
                get_upload(actor=self.actor, id=kwargs["upload"])
                return HttpResponse(_answer_of(self.actor, UUID(id))["page"])
        if not self._is_large():
            return self.answer(request, *args, **kwargs)
        # The server empties its own once it has answered.
        request.META = dict(request.META)
        answered: Future[tuple[HttpResponse, Told]] = Future()

        def work(job: Job) -> dict[str, Any]:
            self.job = job
            try:
                response = self.answer(request, *args, **kwargs)
                told = _finish(request, response)
            except Exception as error:
                answered.set_exception(error)
                raise
            answered.set_result((response, told))
            if "Location" in response:
                return {"location": response["Location"], "told": told}
            return {"page": response.content.decode()}

        _views[secret := uuid4().hex] = work
        try:
            job = start_job(actor=self.actor, kind=PREVIEW, arguments=request.get_full_path(), secret=secret)
        except Exception:
            _views.pop(secret, None)
            raise
        if not answered.done():
            return redirect(job)
        job.seen_file.touch()
        response, told = answered.result()
        _tell(request, told)
        return response

    def answer(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        return super().dispatch(request, *args, **kwargs)

    def _is_large(self) -> bool:
        try:
            return get_upload(actor=self.actor, id=self.kwargs["upload"]).stat().st_size > MOST_BYTES_AT_ONCE
        except Refusal:
            return False


def _take_job_id(request: HttpRequest) -> str:
    """Out of the address, so that the page's links and forms ask for a new answer."""
    query = request.GET.copy()
    id = query.pop("job", [""])[-1]
    request.GET, request.META["QUERY_STRING"] = query, query.urlencode()  # type: ignore[assignment]
    return str(id)


def _finish(request: HttpRequest, response: HttpResponse) -> Told:
    """Does the middleware's part, as it may have run long ago."""
    if isinstance(response, SimpleTemplateResponse):
        response.render()
    if request.session.modified:
        request.session.save()
    waiting = messages.get_messages(request) if "Location" in response else ()
    return [(message.level, str(message)) for message in waiting]


def _tell(request: HttpRequest, told: Told) -> None:
    for level, text in told:
        messages.add_message(request, level, text)


def _own_job(actor: Actor, id: UUID) -> Job:
    return get_object_or_404(Job, id=id, actor=actor, kind=PREVIEW.name, status=Job.Status.DONE)


def _answer_of(actor: Actor, id: UUID) -> dict[str, str]:
    return dict(_own_job(actor, id).read_result())


class Answer(AdminView):
    staff_allowed = True

    def get(self, request: HttpRequest, id: UUID) -> HttpResponse:
        job = _own_job(self.actor, id)
        answer, address = job.read_result(), job.read_arguments()
        if "page" in answer:
            return redirect(f"{address}{'&' if '?' in address else '?'}job={id}")
        _tell(request, answer.get("told", []))
        if not answer:
            messages.warning(request, _("Classeur was interrupted. Check your choices again."))
        return redirect(answer.get("location", address))


def _work(job: Job) -> Any:
    return view(job) if (view := _views.pop(job.secret, None)) else {}


PREVIEW = register(
    JobKind("preview", _("Check before importing"), _work, "admin:job_answer", only_reads=True)
)

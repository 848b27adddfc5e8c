import os
from collections.abc import Iterable
from tempfile import SpooledTemporaryFile
from wsgiref.types import StartResponse, WSGIEnvironment

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "classeur.settings")
django_application = get_wsgi_application()

BLOCK = 1024 * 1024
# Past every route's limit, so that the route still sees a body that is too large.
LARGEST_CHUNKED_BODY = 52 * BLOCK


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    if environ.get("CONTENT_LENGTH") or "chunked" not in environ.get("HTTP_TRANSFER_ENCODING", "").lower():
        return django_application(environ, start_response)
    # Django reads a body that has no Content-Length as empty.
    with SpooledTemporaryFile(max_size=BLOCK) as body:
        while body.tell() < LARGEST_CHUNKED_BODY and (block := environ["wsgi.input"].read(BLOCK)):
            body.write(block)
        environ.update({"CONTENT_LENGTH": str(body.tell()), "wsgi.input": body})
        body.seek(0)
        return django_application(environ, start_response)

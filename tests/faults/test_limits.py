import http.client
import json
import socket
import zipfile
from contextlib import ExitStack, closing

import pytest

from tests.faults.support import MIB, Mcp, bearer, send, tool_call

DEPLOY = {"site": "main", "base_version": 0, "note": "Go"}
WRITE = {"path": "notes/a.md", "base_version": 0, "note": "First"}
ROUTES = [
    ("PUT", "/api/v1/files", 4 * MIB),
    ("POST", "/api/v1/sites/deploy", 32 * MIB),
    ("POST", "/mcp", 32 * MIB),
]


def in_chunks(body):
    return (body[start : start + MIB] for start in range(0, len(body), MIB))


whole_or_in_chunks = pytest.mark.parametrize("sent", [bytes, in_chunks])


def refusal(response):
    return response.status, json.loads(response.text)["error"]["code"]


def announce(server, method, url, headers):
    """A request whose body has yet to come."""
    connection = http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)
    connection.putrequest(method, url)
    for header in headers.items():
        connection.putheader(*header)
    connection.endheaders()
    return closing(connection)


@whole_or_in_chunks
@pytest.mark.parametrize(("method", "url", "limit"), ROUTES)
def test_a_client_that_sends_too_much_hears_the_refusal(server, api, method, url, limit, sent):
    for size in (limit + 1, limit + 24 * MIB):
        response = send(server, method, url, sent(b" " * size), bearer(api.token))
        assert refusal(response) == (413, "too_large")
        assert json.loads(response.text)["error"]["limit"] == limit


@whole_or_in_chunks
def test_a_request_of_exactly_the_limit_is_taken(server, api, sent):
    body = json.dumps({**WRITE, "path": f"notes/{sent.__name__}.md", "body": "A heron."}).encode()
    assert send(server, "PUT", "/api/v1/files", sent(body.rjust(4 * MIB)), bearer(api.token)).status == 201


@whole_or_in_chunks
def test_over_mcp_only_a_deploy_may_pass_four_mebibytes(server, api, sent):
    def result(name, **arguments):
        body = tool_call(name, arguments).encode().rjust(5 * MIB)
        return json.loads(send(server, "POST", "/mcp", sent(body), bearer(api.token)).text)["result"]

    assert result("write", **WRITE, body="A")["structuredContent"]["error"]["code"] == "too_large"
    assert not result("deploy_site", **{**DEPLOY, "site": sent.__name__}, files={"a.html": "A"})["isError"]


@whole_or_in_chunks
@pytest.mark.parametrize("url", ["/api/v1/sites/deploy", "/mcp"])
def test_a_stranger_who_sends_a_lot_hears_that_a_token_is_needed(server, url, sent):
    assert refusal(send(server, "POST", url, sent(b" " * 40 * MIB))) == (401, "unauthenticated")


def test_refusals_do_not_wait_for_the_body_and_stalled_senders_hold_nobody_up(server, api):
    refused = [
        ({"Content-Length": 5 * MIB, **bearer(api.token)}, 413),
        ({"Content-Length": 2**50, **bearer(api.token)}, 413),
        ({"Content-Length": 100}, 401),
        ({"Transfer-Encoding": "chunked"}, 401),
    ]
    with ExitStack() as still_open:
        for headers, status in refused * 8:
            connection = still_open.enter_context(announce(server, "PUT", "/api/v1/files", headers))
            assert connection.getresponse().status == status
        api.ok("briefing")


@whole_or_in_chunks
def test_an_upload_is_taken_up_to_its_limit(owner, sent):
    def upload(size):
        card = b"BEGIN:VCARD\r\nVERSION:3.0\r\nFN:Client\r\nEND:VCARD\r\n"
        return owner.upload("/admin/people/import/", "people.vcf", card.ljust(size), sent)

    assert upload(6 * MIB).status == 302
    assert "over 50 MiB" in upload(50 * MIB + 1).text


def test_an_upload_far_over_its_limit_is_refused_before_it_is_stored(server):
    page = send(server, "POST", "/admin/login/", b" " * 60 * MIB)
    assert page.status == 413
    assert "over 50 MiB" in page.text


@whole_or_in_chunks
@pytest.mark.parametrize(
    "url", ["/admin/login/", "/oauth/token", "/oauth/register", "/sites/main/forms/notes"]
)
def test_public_forms_refuse_a_large_body(server, owner, url, sent):
    assert 400 <= send(server, "POST", url, sent(b"a=" + b"x" * 8 * MIB), owner.headers()).status < 500


@whole_or_in_chunks
def test_a_form_that_was_cut_short_is_dropped_and_can_be_sent_again(server, api, owner, sent):
    change = {"path": f"rules/{sent.__name__}.md", "body": "Be kind.", "base_version": 0}
    proposal = api.ok("propose", kind="file_change", note="A rule", **change)
    url = f"/admin/proposals/{proposal['id']}/edit/"
    form = owner.form(base_version=0, body="Be kind. " * 1000).encode()
    with announce(server, "POST", url, {**owner.headers(), "Content-Length": len(form)}) as connection:
        connection.send(form[:5000])
        connection.sock.shutdown(socket.SHUT_WR)
        connection.sock.recv(1)
    # Had the half been approved, the whole would now be refused.
    assert send(server, "POST", url, sent(form), owner.headers()).status == 302
    assert api.ok("read", path=change["path"])["body"].count("Be kind.") == 1000


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize(
    "value", ["[" + "[]," * MIB + "[]]", "[" * MIB, "[" * 5000], ids=["wide", "endless", "deep"]
)
def test_json_that_would_swell_in_memory_is_refused(server, api, value, encoding):
    body = f'{{"files": {value}}}'.encode(encoding)
    response = send(server, "POST", "/api/v1/sites/deploy", body, bearer(api.token))
    assert refusal(response) == (400, "invalid_arguments")


def test_too_many_values_are_refused_before_the_mcp_sdk_reads_them(server, api):
    body = tool_call("write", {"body": [[]] * 300_000})
    assert refusal(send(server, "POST", "/mcp", body, bearer(api.token))) == (400, "invalid_arguments")


def test_commas_and_brackets_inside_text_are_not_counted_as_values(api):
    files = {f"part-{number}.js": 'f("\\"",[{},[]]);\n' * 10_000 for number in range(8)}
    assert api.ok("deploy_site", **{**DEPLOY, "site": "scripts"}, files=files)["version"] == 1


RECORD = {"module": "stock", "department": "sales"}
TOO_MUCH = {
    "a file": ("invalid_body", "write", {**WRITE, "body": "x" * 3 * MIB}),
    "a note": ("invalid_arguments", "write", {**WRITE, "body": "x", "note": "x" * 3 * MIB}),
    "a path": ("invalid_path", "write", {**WRITE, "body": "x", "path": "x/" * MIB + "a.md"}),
    "a file's nesting": ("invalid_json", "write", {**WRITE, "path": "a.json", "body": "[" * 65 + "]" * 65}),
    "a record": ("invalid_data", "create_record", {**RECORD, "data": {"text": "x" * 3 * MIB}}),
    "a record's nesting": (
        "invalid_data",
        "create_record",
        {**RECORD, "data": {"a": json.loads("[" * 64 + "]" * 64)}},
    ),
    "a deploy": ("too_large", "deploy_site", {**DEPLOY, "files": {f"{n}.html": "x" for n in range(501)}}),
    "a list": ("invalid_arguments", "deploy_site", {**DEPLOY, "files": {}, "remove": ["a.html"] * 5001}),
    "values in a string": (
        "invalid_arguments",
        "deploy_site",
        {**DEPLOY, "files": '{"a":[' + "[]," * MIB + "0]}"},
    ),
}


@pytest.mark.parametrize(("code", "operation", "arguments"), TOO_MUCH.values(), ids=TOO_MUCH)
def test_each_limit_refuses_through_both_doors_without_echoing_the_excess(
    server, api, code, operation, arguments
):
    for door in (api, Mcp(server, api.token)):
        assert len(json.dumps(door.refused(code, operation, **arguments))) < 2000


def heavy_table(folder):
    with (folder / "heavy.csv").open("wb") as file:
        file.truncate(50 * MIB + 1)
    return ["import_people", folder / "heavy.csv"]


def long_table(folder):
    (folder / "long.csv").write_text("name\n" + "Client\n" * 100_001)
    return ["import_people", folder / "long.csv"]


def swelling_zip(folder):
    with zipfile.ZipFile(folder / "notes.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for number in range(201):
            archive.writestr(f"notes/{number}.md", b"x" * MIB)
    return ["import_dossier", folder / "notes.zip"]


@pytest.mark.parametrize(
    ("prepare", "limit"), [(heavy_table, "50"), (long_table, "100"), (swelling_zip, "200")]
)
def test_an_import_past_a_limit_fails_with_one_line_that_names_it(company, tmp_path, prepare, limit):
    done = company.run(*prepare(tmp_path), check=False)
    assert done.returncode == 1
    (line,) = done.stderr.splitlines()
    assert limit in line

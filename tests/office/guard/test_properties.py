from hypothesis import given, settings
from hypothesis import strategies as st

from office.guard import Policy, scan, scan_secrets
from tests.office.guard.corpus import fill, load_cases

CASES = load_cases()
ORDINARY = [fill(case["text"]) for case in CASES if case["expect"] == "ok" and case["kind"] != "placeholder"]
KEYS = ["sk{{}}_live_{{alnum:24}}", "gh{{}}p_{{alnum:36}}", "cl{{}}sr_{{hex:8}}_{{alnum:40}}"]
SIGNS = [*"\n\r\t|,;:=@+*_\\\"'<>()[]%&#. 0İ²٣\ud800\0", "\\ud800", "&#99999999;", "%E9", "password", " at "]

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)
fragments = st.builds(
    lambda case, start, length: fill(case["text"])[start : start + length],
    st.sampled_from(CASES),
    st.integers(0, 30),
    st.integers(1, 80),
)
jumbles = st.lists(fragments | st.sampled_from(SIGNS) | st.text(max_size=5), max_size=20).map("".join)


@seeded
@given(jumbles, st.sampled_from(["FR", "US", "SN", "DE", "ZZ", ""]))
def test_any_text_is_scanned_without_error_and_lines_exist(text, region):
    policy = Policy(region=region)

    findings = scan(text, policy)

    assert all(1 <= finding.line <= text.count("\n") + 1 for finding in findings)
    assert {finding for finding in findings if finding.is_secret} <= set(scan_secrets(text, policy))


@seeded
@given(jumbles, st.lists(jumbles, max_size=2))
def test_any_company_details_make_a_policy(website, contacts):
    policy = Policy.for_company(region="FR", website=website, contacts=contacts)

    assert all(phone.startswith("+") for phone in policy.phones)


@seeded
@given(st.lists(st.sampled_from(ORDINARY), max_size=6), st.sampled_from(KEYS), st.integers(), st.data())
def test_a_planted_key_is_found_on_its_line_at_any_position(lines, template, seed, data):
    text = "\n".join(lines)
    position = data.draw(st.integers(0, len(text)))

    findings = scan_secrets(text[:position] + fill(template, seed) + text[position:], Policy())

    assert text.count("\n", 0, position) + 1 in [finding.line for finding in findings]

"""Looks for a change that is half stored, in plain SQL so that it trusts none of the code under test."""

VERSIONED = {"file": "dossier", "record": "records", "person": "people"}
EVENT_KEY = "CASE WHEN e.kind = 'file' THEN e.key ELSE replace(e.key, '-', '') END"
ROW_KEY = {"file": "r.key", **dict.fromkeys(["record", "person"], "replace(CAST(r.id AS text), '-', '')")}

FAULTS = {
    "a file and its search entry disagree": """
        SELECT path FROM dossier_file WHERE deleted = (id IN (SELECT file_id FROM dossier_searchentry))""",
    "a file is not its last version": """
        SELECT f.path FROM dossier_file f JOIN dossier_historicalfile h USING (id, version)
        WHERE f.body <> h.body""",
    "a folder miscounts its files": """
        SELECT d.path FROM dossier_folder d WHERE files_below <> (
            SELECT count(*) FROM dossier_file f
            WHERE NOT deleted AND (d.key = '' OR f.key LIKE d.key || '/%'))""",
    "a module miscounts its records": """
        SELECT name FROM records_module m
        WHERE m.count <> (SELECT count(*) FROM records_record WHERE module_id = m.id AND NOT deleted)""",
    "a person can't be found": """
        SELECT name FROM people_person WHERE NOT deleted AND (
            id NOT IN (SELECT person_id FROM people_listing)
            OR id NOT IN (SELECT person_id FROM people_handle))""",
    "a site lacks a deploy or its event": """
        SELECT name FROM dossier_site s
        WHERE version <> (SELECT count(*) FROM dossier_deploy WHERE site_id = s.id)
        OR version <> (SELECT count(*) FROM office_event WHERE action = 'deployed' AND key = s.name)""",
    "a yes and its event disagree": """
        SELECT id FROM approvals_proposal p WHERE CASE WHEN status = 'approved' THEN 1 ELSE 0 END <> (
            SELECT count(*) FROM office_event
            WHERE kind = 'proposal' AND action = 'approved' AND key = CAST(p.id AS text))""",
}


def check_nothing_is_half_there(installation):
    found = {fault: rows for fault, query in FAULTS.items() if (rows := installation.column(query))}
    assert not found, found
    with installation.connect() as connection:
        for kind, app in VERSIONED.items():
            rows, history, events = (
                sorted(connection.execute(query))
                for query in (
                    f"SELECT {ROW_KEY[kind]}, version FROM {app}_{kind} r",
                    f"SELECT {ROW_KEY[kind]}, version FROM {app}_historical{kind} r",
                    f"SELECT {EVENT_KEY}, version FROM office_event e WHERE kind = '{kind}'",
                )
            )
            versions = [(key, number + 1) for key, last in rows for number in range(last)]
            assert history == versions, f"a {kind} and its history disagree"
            assert events == versions, f"a {kind} and its events disagree"
        if not installation.postgresql:
            assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
            connection.execute(
                "INSERT INTO dossier_search(dossier_search, rank) VALUES ('integrity-check', 1)"
            )

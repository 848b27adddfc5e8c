import io
import struct
import unicodedata
import zipfile
import zlib
from pathlib import Path
from urllib.parse import quote

import pytest
from django.core.management import call_command

from classeur.backups.saving import save_backup
from dossier.checks import Change
from dossier.link_syntax import links_in, path_from
from dossier.reading import find_file
from dossier.services import apply_change
from office.models import Event
from office.refusals import Refusal

SAMPLES = Path(__file__).parent / "samples"
HOME, PRICES, TWIN, BASE = (f"{digit}f1e2d3c4b5a69788796a5b4c3d2e1f0" for digit in "0123")
NOTION = {
    f"Accueil {HOME}.md": "# Accueil\n\n"
    f"[Tarifs]({quote(f'Accueil {HOME}/Tarifs d’été (2026) {PRICES}.md', safe='/()')})\n"
    f"[Anciens]({quote(f'Accueil {HOME}/Tarifs d’été (2026) {TWIN}.md')}#stages)\n",
    f"Accueil {HOME}/Tarifs d’été (2026) {PRICES}.md": "# Tarifs d’été (2026)\n\nStage de tournage : 180 €\n"
    f"[Retour](../Accueil%20{HOME}.md) [Haut](https://www.notion.so/Accueil-{HOME}?pvs=21)\n",
    f"Accueil {HOME}/Tarifs d’été (2026) {TWIN}.md": "# Tarifs d’été (2026)\n\nAnciens prix\n",
    f"Accueil {HOME}/Fours {BASE}.csv": "Nom,Litres\nGrand four,200\n",
    f"Accueil {HOME}/Fours {BASE}/Grand four {TWIN}.md": "# Grand four\n\nLitres: 200\n",
}
OBSIDIAN = {
    ".obsidian/app.json": "{}",
    "Début.md": "[[Équipe|nous]] [[émaux#Céladon]] ![[Цены]] [[Atelier/予約]] `[[Équipe]]` [[Absente]]\n",
    "Atelier/Équipe.md": "---\ntags: [rh]\n---\nTrois potières.\n",
    "Atelier/Émaux.txt": "## Céladon\n",
    "Atelier/Цены.md": "180\n",
    "Atelier/予約.md": "[[Début]]\n",
}
GITBOOK = {
    ".gitbook/assets/four.png": "x",
    "SUMMARY.md": "* [Vie d’équipe](<vie d’équipe/>)\n* [Congés](vie%20d’équipe/congés)\n",
    "vie d’équipe/README.md": '# Vie\n{% content-ref url="congés.md" %}\n',
    "vie d’équipe/congés.md": "# Congés\n[Sommaire](/SUMMARY.md)\n",
}


class UnflaggedName(zipfile.ZipInfo):
    """A name written as these bytes, with nothing to say what they are."""

    def __init__(self, data, extra=b""):
        super().__init__(data.hex())
        self.data, self.extra = data, extra

    def _encodeFilenameFlags(self):  # noqa: N802
        return self.data, self.flag_bits


def as_macos(files):
    named = {unicodedata.normalize("NFD", name): text for name, text in files.items()}
    named |= {f"__MACOSX/._{name}": "\0" for name in named}
    return {UnflaggedName(name.encode()): text for name, text in named.items()}


def as_windows(files):
    def named(name):
        data = name.replace("/", "\\").encode("cp850", errors="replace")
        if "?" not in data.decode("cp850"):
            return UnflaggedName(data)
        field = struct.pack("<BI", 1, zlib.crc32(data)) + name.encode()
        return UnflaggedName(data, struct.pack("<HH", 0x7075, len(field)) + field)

    return {named(name): text.replace("\n", "\r\n") for name, text in files.items()}


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def linked_from(path):
    return [path_from(path, link.target) for link in links_in(find_file(path).body) if not link.is_wiki]


def title(path):
    return find_file(path).entry.title


@pytest.fixture(params=[dict, as_macos, as_windows])
def import_twice(request, dossier, make_zip):
    def take(files):
        source = make_zip(request.param(files))
        first, second = dossier.take(source), dossier.take(source)
        assert (second.accepted, second.unchanged) == ([], first.added)
        return first

    return take


def test_a_notion_export(import_twice):
    report = import_twice(NOTION)
    prices = ["Accueil/Tarifs-d-ete-2026.md", "Accueil/Tarifs-d-ete-2026-2.md"]
    assert linked_from("Accueil.md") == prices
    assert linked_from(prices[0]) == ["Accueil.md", "Accueil.md"]
    assert [title(path) for path in prices] == ["Tarifs d’été (2026)"] * 2
    assert find_file("Accueil/Fours/Grand-four.md").body == "# Grand four\n\nLitres: 200\n"
    assert len(report.renamed) == 4
    assert [(entry.place, "table" in entry.reason) for entry in report.refused] == [
        ("Accueil/Fours.csv", True)
    ]


def test_an_obsidian_vault(import_twice):
    assert import_twice(OBSIDIAN).refused == []
    pages = ["Atelier/Equipe.md", "Atelier/Emaux.md", "Atelier/Tseny.md", "Atelier/YuYue.md"]
    assert linked_from("Debut.md") == pages
    assert [title(path) for path in pages] == ["Équipe", "Émaux", "Цены", "予約"]
    assert find_file("Debut.md").body.endswith("`[[Équipe]]` [[Absente]]\n")
    assert find_file(pages[0]).body == '---\ntitle: "Équipe"\ntags: [rh]\n---\nTrois potières.\n'


def test_a_gitbook_space(import_twice):
    import_twice(GITBOOK)
    assert linked_from("SUMMARY.md") == ["vie-d-equipe/README.md", "vie-d-equipe/conges.md"]
    assert linked_from("vie-d-equipe/README.md") == ["vie-d-equipe/conges.md"]
    assert find_file("vie-d-equipe/conges.md").body == GITBOOK["vie d’équipe/congés.md"]


def test_paths_too_long_are_cut_and_told_apart(import_twice):
    folder = "/".join(["Un très long nom de dossier, comme on en fait"] * 6)
    assert import_twice({f"{folder}/{'Réunion ' * 12}{n}.md": f"{n}" for n in range(3)}).added == 3


def test_a_folder_copied_from_a_mac_matches_its_zip(dossier, make_zip):
    dossier.folder.mkdir()
    (dossier.folder / "Re\u0301union.txt").write_text("Lundi")
    assert dossier.take().added == 1
    assert dossier.take(make_zip({"Réunion.txt": "Lundi"})).unchanged == 1


def test_a_later_export_updates_the_same_files_whatever_was_added(dossier, make_zip):
    def export(number, files):
        inner = {f"Export-{number:032}/{name}": text for name, text in files.items()}
        return make_zip({f"Export-{number}-Part-1.zip": zipped(inner)})

    dossier.take(export(1, NOTION))
    later = {name: text.replace("180", "190") for name, text in NOTION.items()}
    report = dossier.take(export(2, {f"Accueil {HOME}/Tarifs d’été (2026) {HOME}.md": "Neuf", **later}))
    assert (report.added, report.changed, report.unchanged) == (1, 1, 3)
    assert "190" in dossier.text("Accueil/Tarifs-d-ete-2026.md")


def test_a_respelled_name_never_lands_on_another_file_or_in_a_site(dossier, make_zip):
    dossier.write("direction.md", "Ouest")
    report = dossier.take(make_zip({"Direction.txt": "Nord", f"Sites {HOME}/a.md": "Sud"}), overwrite=True)
    assert [step.path for step in report.accepted] == ["Direction-2.md", "notes/Sites/a.md"]


def test_imported_notes_are_exported_and_come_back_byte_for_byte(dossier, make_zip):
    dossier.take(make_zip(OBSIDIAN))
    dossier.export()
    edited = "[[Equipe]] [a](Atelier/Equipe) [[atelier/equipe]]\n"
    (dossier.folder / "Debut.md").write_text(edited)
    assert [step.body for step in dossier.take().accepted] == [edited]
    assert dossier.take(make_zip(OBSIDIAN)).accepted == []


@pytest.mark.parametrize(("name", "path"), [("Été.md", "Ete.md"), ("a.md", "a.md")])
def test_a_note_that_was_moved_and_edited_since_is_left_as_it_is(dossier, make_zip, name, path):
    dossier.take(source := make_zip({name: "Lundi"}))
    apply_change(actor=dossier.owner, change=Change(path=path, base_version=1, to="b.md"), note="Tidy")
    dossier.write("b.md", "Mardi")
    report = dossier.take(source, overwrite=True)
    assert (report.accepted, report.refused) == ([], [])


def test_an_import_is_one_act(dossier, make_zip):
    dossier.take(make_zip(OBSIDIAN))
    (group,) = set(Event.objects.filter(note__startswith="Imported").values_list("group", flat=True))
    assert group


@pytest.mark.parametrize("name", ["nested-zip.zip", "note-names.zip"])
def test_samples(dossier, name, capsys):
    call_command("import_dossier", SAMPLES / name)
    assert capsys.readouterr().out.endswith("2 added, 0 changed, 0 unchanged, 0 refused\n")
    assert dossier.take(SAMPLES / name).unchanged == 2


def test_the_command_reports_each_renaming(dossier, capsys):
    call_command("import_dossier", SAMPLES / "note-names.zip")
    assert f"/Tarifs été {HOME}.md → Accueil/Tarifs-ete.md" in capsys.readouterr().out


def test_an_imported_japanese_note_is_found(dossier, api):
    dossier.take(SAMPLES / "cjk-search.zip")
    assert api.ok("read", search="予約")["results"][0]["path"] == "notes/atelier.md"


def test_zips_in_a_zip_share_its_limits(dossier, make_zip):
    with pytest.raises(Refusal, match="50 MB"):
        dossier.take(make_zip({f"{n}.zip": zipped({"a.md": bytes(26 * 2**20)}) for n in "ab"}))


def test_a_zip_among_notes_stays_shut(dossier, make_zip):
    report = dossier.take(make_zip({"a.md": "Note", "b.zip": zipped({"b.md": "Other"})}))
    assert (report.added, [entry.place for entry in report.refused]) == (1, ["b.zip"])


@pytest.mark.django_db(transaction=True)
def test_a_backup_is_recognised(dossier, tmp_path):
    save_backup(tmp_path / "backup.zip")
    with pytest.raises(Refusal, match="classeur restore"):
        dossier.take(tmp_path / "backup.zip")

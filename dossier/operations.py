from typing import Any

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from dossier import reading
from dossier.bodies import PAGE_LENGTH
from dossier.checks import Change
from dossier.expiry import has_passed, last_valid_day
from dossier.links.queries import linked_from
from dossier.paths import is_essential
from dossier.search.meaning import State
from dossier.search.results import find
from dossier.services import apply_change
from dossier.titles import title_of
from office.catalogue.answers import AnswerSerializer, WarningSerializer
from office.catalogue.arguments import Arguments, RawText, Text, Version, cursor_field
from office.catalogue.operation import Answer, Created, Operation, register, timestamp
from office.models import Actor
from office.models.actors import Scope
from office.refusals import Refusal, invalid_argument

MOST_EDITS = 200


class FolderText(RawText):
    def to_internal_value(self, data: Any) -> str:
        return "/" if data is True else super().to_internal_value(data)


class ReadArguments(Arguments):
    path = RawText(required=False, help_text=_("The file to read."))
    offset = Version(required=False, help_text=_("The previous page’s next_offset."))
    version = Version(required=False, help_text=_("An older version."))
    list = FolderText(required=False, help_text=_("A folder, or / for all."))
    search = RawText(required=False, help_text=_("Words or a question; quotes for a phrase."))
    cursor = cursor_field()


class ChangeArguments(Arguments):
    path = RawText()
    base_version = Version(help_text=_("The version that you read."))
    note = Text(help_text=_("Why, for the history."))


class WriteArguments(ChangeArguments):
    base_version = Version(help_text=_("The version that you read; 0 for a new file."))
    body = RawText(help_text=_("The whole new text."))


class Replacement(AnswerSerializer):
    old = RawText(allow_blank=False)
    new = RawText()


def edits_field(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=Replacement(), max_length=MOST_EDITS, **options)


class EditArguments(ChangeArguments):
    edits = edits_field(min_length=1)


class MoveArguments(ChangeArguments):
    to = RawText()


class ListedFileSerializer(AnswerSerializer):
    path = serializers.CharField()
    version = serializers.IntegerField()
    length = serializers.IntegerField()
    essential = serializers.BooleanField()
    updated_at = serializers.DateTimeField()
    title = serializers.CharField()
    expired = serializers.BooleanField()


class SearchResultSerializer(AnswerSerializer):
    path = serializers.CharField()
    version = serializers.IntegerField()
    snippet = serializers.CharField()
    offset = serializers.IntegerField()
    title = serializers.CharField()
    updated_at = serializers.DateTimeField()
    expired = serializers.BooleanField()


class OutlineSerializer(AnswerSerializer):
    path = serializers.CharField()
    title = serializers.CharField()


class ReadSerializer(AnswerSerializer):
    """Each mode gives its own fields."""

    path = serializers.CharField(required=False)
    version = serializers.IntegerField(required=False)
    current_version = serializers.IntegerField(required=False)
    body = serializers.CharField(required=False)
    offset = serializers.IntegerField(required=False)
    next_offset = serializers.IntegerField(required=False, allow_null=True)
    length = serializers.IntegerField(required=False)
    essential = serializers.BooleanField(required=False)
    title = serializers.CharField(required=False)
    updated_at = serializers.DateTimeField(required=False)
    expired = serializers.BooleanField(required=False)
    linked_from = serializers.ListField(child=serializers.CharField(), required=False)
    files = ListedFileSerializer(many=True, required=False)
    folders = serializers.ListField(child=serializers.CharField(), required=False)
    results = SearchResultSerializer(many=True, required=False)
    meaning = serializers.ChoiceField([state.value for state in State], required=False)
    outline = OutlineSerializer(many=True, required=False)
    next_cursor = serializers.CharField(required=False, allow_null=True)


class DeletedFileSerializer(AnswerSerializer):
    path = serializers.CharField()
    version = serializers.IntegerField()
    warnings = WarningSerializer(many=True)


class SavedFileSerializer(DeletedFileSerializer):
    changed = serializers.BooleanField()


def read(
    actor: Actor, offset: int | None = None, version: int | None = None, cursor: str = "", **modes: str
) -> Answer:
    # An empty mode counts only where it stands alone.
    chosen = (
        [mode for mode, value in modes.items() if value]
        or [mode for mode in modes if mode != "path"]
        or [*modes]
    )
    if len(chosen) != 1:
        message = str(_("Give exactly one of path, list and search."))
        raise Refusal("invalid_arguments", message, fields={mode: [message] for mode in chosen or ["path"]})
    if chosen == ["path"]:
        if cursor:
            raise invalid_argument("cursor", _("A file’s pages follow each other by offset, not by cursor."))
        return _page(modes["path"], offset or 0, version)
    if offset is not None or version is not None:
        raise invalid_argument(
            "version" if offset is None else "offset", _("offset and version go only with path.")
        )
    if chosen == ["list"]:
        return _listing(modes["list"], cursor)
    return _search(modes["search"], cursor)


def _page(path: str, offset: int, version: int | None) -> Answer:
    file = reading.get_file(path) if version is None else reading.get_row(path)
    shown = file if version is None else reading.version_of(file, version)
    if offset > shown.length:
        raise invalid_argument(
            "offset", _("The file has only %(length)d characters.") % {"length": shown.length}
        )
    end = offset + PAGE_LENGTH
    return {
        "path": file.path,
        "version": shown.version,
        "current_version": file.current_version,
        "body": shown.body[offset:end],
        "offset": offset,
        "next_offset": end if end < shown.length else None,
        "length": shown.length,
        "essential": is_essential(path),
        "title": title_of(file.path, shown.body),
        "updated_at": timestamp(shown.updated_at),
        "expired": has_passed(last_valid_day(shown.body)),
        "linked_from": linked_from(file),
    }


def _listing(folder: str, cursor: str) -> Answer:
    listing = reading.list_folder(folder, cursor=cursor)
    files = [
        {
            "path": path,
            "version": version,
            "length": length,
            "essential": is_essential(path),
            "updated_at": timestamp(at),
            "title": title,
            "expired": has_passed(valid_until),
        }
        for path, version, length, at, title, valid_until in listing.files
    ]
    return {"files": files, "folders": listing.folders, "next_cursor": listing.next_cursor}


def _search(text: str, cursor: str) -> Answer:
    found = find(text, cursor=cursor)
    answer = {
        "results": [{**vars(result), "updated_at": timestamp(result.updated_at)} for result in found.results],
        "next_cursor": found.next_cursor,
        "meaning": found.meaning.value,
    }
    return answer if found.outline is None else {**answer, "outline": found.outline}


def change_file(actor: Actor, note: str, **change: Any) -> Answer:
    saved = apply_change(actor=actor, change=Change(**change), note=note)
    answer = {
        "path": saved.file.path,
        "version": saved.file.version,
        "changed": saved.changed,
        "warnings": saved.warnings,
    }
    return Created(answer) if saved.created else answer


def delete_file(actor: Actor, note: str, **change: Any) -> Answer:
    saved = apply_change(actor=actor, change=Change(**change, delete=True), note=note)
    return {"path": saved.file.path, "version": saved.file.version, "warnings": saved.warnings}


register(
    Operation(
        name="read",
        method="GET",
        route="/files",
        description=_(
            "Read a file (path), list a folder (list) or search the company’s files (search): "
            "give exactly one. Keep the version, to change the file later. "
            "If next_offset is not null, the file goes on."
        ),
        arguments=ReadArguments,
        answer=ReadSerializer,
        handler=read,
    ),
    Operation(
        name="write",
        method="PUT",
        route="/files",
        description=_(
            "Create a .md or .json file, or replace its whole text; for a small change use edit. "
            "On stale_version, read again and redo your change. On approval_required, use propose. "
            "Secrets and customers’ e-mails or phones are refused: leave them out."
        ),
        arguments=WriteArguments,
        answer=SavedFileSerializer,
        handler=change_file,
        scopes=(Scope.FILES,),
        creates=True,
        destructive=True,
    ),
    Operation(
        name="edit",
        method="PATCH",
        route="/files",
        description=_(
            "Replace passages of a file, in order, all or none. Each old must occur exactly once: on "
            "edit_mismatch, read again and quote more. Otherwise refused as write is."
        ),
        arguments=EditArguments,
        answer=SavedFileSerializer,
        handler=change_file,
        scopes=(Scope.FILES,),
        destructive=True,
    ),
    Operation(
        name="move_file",
        method="POST",
        route="/files/move",
        description=_(
            "Move or rename a file. On path_conflict, choose another to. On approval_required, use propose."
        ),
        arguments=MoveArguments,
        answer=SavedFileSerializer,
        handler=change_file,
        scopes=(Scope.FILES,),
        destructive=True,
    ),
    Operation(
        name="delete_file",
        method="DELETE",
        route="/files",
        description=_("Delete a file; its old versions stay readable. On approval_required, use propose."),
        arguments=ChangeArguments,
        answer=DeletedFileSerializer,
        handler=delete_file,
        scopes=(Scope.FILES,),
        destructive=True,
    ),
    order=20,
)

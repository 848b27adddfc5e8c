"""The owner's forms in the admin."""

import re
from collections.abc import Collection, Sequence
from itertools import count
from typing import Any, cast

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext_lazy as _

from dossier.sites.checks import SIZE_LIMIT
from dossier.sites.formats import IMAGE_ENDINGS, ending_of
from dossier.sites.photos import without_location
from office.admin.forms import department_choices, note_field
from office.text import fold
from records.models import NAME_LIMIT, Module


class ManyFilesInput(forms.FileInput):
    allow_multiple_selected = True


class ImagesField(forms.FileField):
    widget = ManyFilesInput(attrs={"accept": ",".join(f".{ending}" for ending in IMAGE_ENDINGS)})

    def clean(self, data: Any, initial: Any = None) -> list[UploadedFile[bytes]]:
        clean_one = super().clean
        uploads = [clean_one(upload, initial) for upload in data or [None]]
        for upload in uploads:
            if ending_of(upload.name) not in IMAGE_ENDINGS:
                message = _("“%(name)s” is not an image that a site can show. Use JPEG, PNG, WebP or SVG.")
                raise forms.ValidationError(message, params={"name": upload.name})
        if sum(upload.size for upload in uploads) > SIZE_LIMIT:
            raise forms.ValidationError(_("These images weigh over 32 MB together. Send fewer at a time."))
        return uploads


class ImagesForm(forms.Form):
    images = ImagesField(
        label=_("Images"),
        help_text=_(
            "They are public at once, without the GPS position that a phone records in a photo. Then ask "
            "your AI to put them on a page."
        ),
    )
    replace = forms.BooleanField(label=_("Replace the images that have the same name"), required=False)
    note = note_field()

    def by_path(self, existing: Collection[str]) -> dict[str, bytes]:
        """A name that is taken gets a number: phones call every photo “image.jpg”."""
        taken = set() if self.cleaned_data["replace"] else set(existing)
        files = {}
        for upload in self.cleaned_data["images"]:
            words = re.findall(r"[a-z0-9_]+", fold(upload.name.rpartition(".")[0]))
            stem, ending = "-".join(words)[:80] or "image", ending_of(upload.name)
            paths = (f"images/{stem}{f'-{number}' if number > 1 else ''}.{ending}" for number in count(1))
            path = next(path for path in paths if path not in taken)
            taken.add(path)
            upload.seek(0)
            files[path] = without_location(upload.read())
        return files


class HostForm(forms.Form):
    host = forms.CharField(
        label=_("Domain name"),
        help_text=_("Such as www.example.com. Leave it empty to use none."),
        required=False,
        max_length=300,
        widget=forms.TextInput(attrs={"inputmode": "url", "autocapitalize": "none"}),
    )


class ApprovalForm(forms.Form):
    needs_approval = forms.ChoiceField(
        label=_("When your AI changes this site"),
        widget=forms.RadioSelect,
        choices=[
            ("yes", _("I see a preview first, and nothing changes without my yes")),
            ("no", _("The change is public at once, and I can go back afterwards")),
        ],
    )


class OpeningForm(forms.Form):
    module = forms.ChoiceField(label=_("Where do the requests go?"), required=False)
    label = forms.CharField(
        label=_("Name of the new module"),
        help_text=_("Such as “Bookings”. If your AI has asked for a name, use that one."),
        max_length=NAME_LIMIT,
        required=False,
    )
    department = forms.ChoiceField(
        label=_("Its department"), choices=department_choices, required=False, initial="sales"
    )
    notify = forms.BooleanField(label=_("Notify me of each request"), required=False, initial=True)

    def __init__(self, *, closed: Sequence[str], **options: Any) -> None:
        """`closed` names the forms that are on the site and turn visitors away. They come first."""
        super().__init__(**options)
        labels = dict(Module.objects.filter(archived=False).values_list("name", "label"))
        others = [*(pair for pair in labels.items() if pair[0] not in closed), ("", _("A new module"))]
        on_site = [(name, labels.get(name, name)) for name in closed]
        groups = [(_("Forms on your site"), on_site), (_("Not on your site"), others)]
        cast(forms.ChoiceField, self.fields["module"]).choices = groups if closed else others
        self.to_start = [name for name in closed if name not in labels]
        if closed and self.initial.get("module") not in closed:
            self.initial["module"] = closed[0]
        if self.to_start:
            self.fields["department"].help_text = _("Used only if the module has yet to be made.")

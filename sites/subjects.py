from dossier.models import TextAsset
from dossier.subjects import SiteSubject
from office.registry.text import Holds, declare_text, exempt
from sites.models import Draft, DraftFile

declare_text(TextAsset, SiteSubject, via="site__name", body=Holds.CONTENT)
declare_text(Draft, site=Holds.IDENTIFIER, note=Holds.PROSE)
declare_text(DraftFile, text=Holds.PROSE, key=Holds.IDENTIFIER, path=Holds.IDENTIFIER)
exempt(DraftFile, "content", reason="an image, a font or a PDF")
exempt(Draft, "id", "secret", reason="random")

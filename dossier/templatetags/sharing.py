from typing import Any

from django import template

from dossier.sharing.queries import shares_over

register = template.Library()


@register.inclusion_tag("dossier/sharing/switch.html")
def sharing_switch(path: str, is_folder: bool = False) -> dict[str, Any]:
    widest = next(iter(shares_over(path)), None)
    is_own = widest is not None and widest.path.lower() == path.lower()
    return {"path": path, "is_folder": is_folder, "share": widest, "is_own": is_own}

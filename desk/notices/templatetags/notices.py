from django import template

from desk.notices.models import Destination

register = template.Library()


@register.inclusion_tag("notices/failing.html")
def failing_notices() -> dict[str, object]:
    """For the home page: an owner who relies on notices won't hear from them that they fail."""
    return {"destinations": Destination.objects.filter(failures_in_a_row__gt=0).order_by("id")}

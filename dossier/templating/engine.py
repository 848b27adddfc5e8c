"""Runs Liquid, as a program of its own that loads no Django.

Liquid bounds its loops and its output, but not its parser or a filter such as `replace`. Only a process can
be held to a time and a size.

It reads one JSON request, {sources, values, wording}, and answers with a list: for each source, its `pieces`
and what was `missing`, or a `problem`. Without values it only parses.
"""

import json
import resource
import sys
from collections.abc import Callable
from contextlib import suppress
from decimal import Decimal
from functools import wraps
from typing import Any, TextIO

from babel import numbers
from liquid import BoundTemplate, Environment, RenderContext, Undefined
from liquid.builtin.output import Output, OutputNode
from liquid.builtin.tags.for_tag import ForNode, ForTag
from liquid.exceptions import LiquidError, LiquidInterrupt, ResourceLimitError
from liquid.filter import num_arg, with_context
from liquid.output import LimitedStringIO
from markupsafe import Markup, escape

MOST_SECONDS = 3
MOST_BYTES = 500_000
_MOST_MEMORY = 400 * 2**20
_ARITHMETIC = "abs at_least at_most ceil divided_by floor minus modulo plus round times"
# The first two would read other files, `echo` and `cycle` print past `Value`, and `safe` lifts the escaping.
_WITHHELD_TAGS, _WITHHELD_FILTERS = ("include", "render", "echo", "cycle"), ("safe",)


class Page(LimitedStringIO):
    """Keeps the template's own text apart from the values, so that Markdown never reads a value."""

    def __init__(self) -> None:
        super().__init__(MOST_BYTES)
        self.cuts = [0]

    def write_value(self, html: str) -> int:
        start = self.tell()
        written = self.write(html)
        self.cuts += [start, self.tell()]
        return written

    def pieces(self) -> list[str]:
        """Text, value, text, and so on."""
        whole = self.getvalue()
        return [whole[start:end] for start, end in zip(self.cuts, [*self.cuts[1:], None], strict=True)]


class Filling(RenderContext):
    def __init__(self, template: BoundTemplate, values: dict[str, Any], wording: dict[str, Any]) -> None:
        super().__init__(template, globals=values)
        self.wording = wording
        self.missing: dict[str, None] = {}

    def get(self, path: list[object], **options: Any) -> object:
        found = super().get(path, **options)
        is_new = isinstance(found, Undefined) and not isinstance(self.locals.get(str(path[0])), Undefined)
        return Undefined(".".join(map(str, path))) if is_new else found

    def get_item(self, obj: Any, key: Any) -> Any:
        """Where a record has no field “size”, Liquid would give its number of fields."""
        return obj[key] if isinstance(obj, dict) else super().get_item(obj, key)

    def as_html(self, value: Any) -> Markup:
        match value:
            case Undefined():
                self.missing[value.name] = None
                return Markup("<mark>[{}]</mark>").format(self.wording["names"].get(value.name, value.name))
            case Markup():
                return value
            case None:
                return Markup()
            case bool():
                return escape(self.wording["yes" if value else "no"])
            case float():
                worded = numbers.format_decimal(value, "0.##########", locale=self.wording["language"])
                return escape(worded)
            case list():
                return Markup(", ").join(map(self.as_html, value))
            case dict():
                parts = (Markup("{}: {}").format(name, self.as_html(part)) for name, part in value.items())
                return Markup(" · ").join(parts)
        return Markup("<br>").join(str(value).splitlines())


class Value(OutputNode):
    def render_to_output(self, context: RenderContext, buffer: TextIO) -> int:
        return _write(self.expression.evaluate(context), context, buffer)


class ValueTag(Output):
    node_class = Value


class Loop(ForNode):
    """Liquid passes over a missing list in silence, which leaves an invoice with no lines."""

    def render_to_output(self, context: RenderContext, buffer: TextIO) -> int:
        items = self.expression.iterable.evaluate(context)
        if isinstance(items, Undefined) and self.default is None:
            return _write(items, context, buffer)
        return super().render_to_output(context, buffer)


class LoopTag(ForTag):
    node_class = Loop


def _write(value: Any, context: RenderContext, buffer: TextIO) -> int:
    assert isinstance(context, Filling)
    html = context.as_html(value)
    return buffer.write_value(html) if isinstance(buffer, Page) else buffer.write(html)


class Sandbox(Environment):
    loop_iteration_limit = 10_000
    output_stream_limit = MOST_BYTES
    local_namespace_limit = 4 * MOST_BYTES

    def __init__(self) -> None:
        super().__init__(autoescape=True)
        self.add_tag(ValueTag)
        self.add_tag(LoopTag)
        self.add_filter("money", _money)
        for name in _WITHHELD_TAGS:
            del self.tags[name]
        for name in _WITHHELD_FILTERS:
            del self.filters[name]
        for name in self.filters.keys() - {"default", "size"}:
            self.filters[name] = _careful(self.filters[name], needs_numbers=name in _ARITHMETIC.split())


def _careful(apply: Callable[..., Any], *, needs_numbers: bool) -> Callable[..., Any]:
    """Liquid takes a missing value for an empty text, and any text for 0, which falsifies an invoice."""

    @wraps(apply)
    def careful(*given: Any, **options: Any) -> Any:
        for value in given:
            if isinstance(value, Undefined):
                return value
        if needs_numbers:
            # It also divides whole numbers without their remainder.
            given = tuple(float(num_arg(value)) for value in given)
        result = apply(*given, **options)
        return int(result) if isinstance(result, float) and result.is_integer() else result

    return careful


@with_context
def _money(amount: Any, currency: str = "", *, context: Filling) -> str:
    currency = currency or str(context.globals["currency"])
    return numbers.format_currency(
        Decimal(str(num_arg(amount))), currency.upper(), locale=context.wording["language"]
    )


def _answer(liquid: Sandbox, source: str, values: Any, wording: dict[str, Any]) -> dict[str, Any]:
    kind = "syntax"
    try:
        template = liquid.from_string(source)
        for name, places in template.analyze(include_partials=False).filters.items():
            if name not in liquid.filters:
                return {"problem": "filter", "line": source.count("\n", 0, places[0].index) + 1}
        if values is None:
            return {}
        kind = "value"
        filling, page = Filling(template, values, wording), Page()
        template.render_with_context(filling, page)
    except (ResourceLimitError, MemoryError, RecursionError):
        return {"problem": "too_much", "line": 1}
    except (LiquidError, LiquidInterrupt, ArithmeticError, LookupError, TypeError, ValueError) as error:
        token = getattr(error, "token", None)
        # Liquid gives no place for the end of the text.
        index = token.start_index if token and token.start_index >= 0 else len(source.rstrip())
        return {"problem": kind, "line": source.count("\n", 0, index) + 1}
    return {"pieces": page.pieces(), "missing": list(filling.missing)}


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_CPU, (MOST_SECONDS, MOST_SECONDS))
    # macOS has no such limit.
    with suppress(ValueError):
        resource.setrlimit(resource.RLIMIT_AS, (_MOST_MEMORY, _MOST_MEMORY))
    request, liquid = json.load(sys.stdin), Sandbox()
    answers = [
        _answer(liquid, source, request["values"], request["wording"]) for source in request["sources"]
    ]
    json.dump(answers, sys.stdout)

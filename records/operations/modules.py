"""What modules there are, and what their fields mean."""

from typing import Any

from django.utils.translation import gettext_lazy as _
from rest_framework import serializers

from office.catalogue.answers import AnswerSerializer
from office.catalogue.arguments import Arguments, JsonObject, Text
from office.catalogue.operation import Answer, Operation, register
from office.models import Actor
from office.models.actors import Scope
from records.fields import module_as_json
from records.models import Module
from records.shapes import services as shapes
from records.shapes.queries import shape_by, shape_of


class ListModulesArguments(Arguments):
    pass


class DescribeModuleArguments(Arguments):
    module = Text()
    label = Text(required=False)  # type: ignore[assignment]
    shape = JsonObject(
        required=False,
        help_text=_(
            "Merged in. amount, minus (a debit or refund), currency, date, time, status: a field or null. "
            "negative_when: {field: [values]}. unit: main or cents. not_counted, owed: [statuses]. "
            "capacity: {per: [fields], places, size?}."
        ),
    )


class ModuleSerializer(AnswerSerializer):
    name = serializers.CharField()
    label = serializers.CharField()  # type: ignore[assignment]
    department = serializers.CharField()
    count = serializers.IntegerField()
    protected = serializers.BooleanField()
    archived = serializers.BooleanField()
    fields = serializers.DictField(child=serializers.CharField())  # type: ignore[assignment]
    shape = serializers.DictField()
    shape_by = serializers.ChoiceField(["guess", "agent", "owner"])
    unsure = serializers.ListField(child=serializers.CharField())


class ModulesSerializer(AnswerSerializer):
    modules = ModuleSerializer(many=True)


def list_modules(actor: Actor) -> Answer:
    modules = Module.objects.prefetch_related("archives", "archive_of__archives")
    return {"modules": list(map(_module, modules))}


def describe_module(actor: Actor, module: str, **arguments: Any) -> Answer:
    return _module(shapes.describe_module(actor=actor, name=module, **arguments))


def _module(module: Module) -> Answer:
    shape = shape_of(module)
    return {
        **module_as_json(module),
        "shape": shape.as_json(),
        "shape_by": shape_by(module),
        "unsure": shape.unsure,
    }


register(
    Operation(
        name="list_modules",
        method="GET",
        route="/modules",
        description=_(
            "The tables of business data (payments, bookings…) with their fields and types. "
            "Call it before creating records, and reuse what exists."
        ),
        arguments=ListModulesArguments,
        answer=ModulesSerializer,
        handler=list_modules,
    ),
    Operation(
        name="describe_module",
        method="PATCH",
        route="/modules/{module}",
        description=_(
            "Says what a module’s fields mean. Set the keys that list_modules gives in unsure: until then "
            "the owner sees no total. What the owner set is forbidden."
        ),
        arguments=DescribeModuleArguments,
        answer=ModuleSerializer,
        handler=describe_module,
        scopes=(Scope.RECORDS,),
        destructive=True,
    ),
    order=50,
)

"""The parts that several answers share, as the OpenAPI schema describes them."""

from typing import Any

from rest_framework import serializers


class Shape(serializers.Serializer[Any]):
    pass


class ActorSerializer(Shape):
    kind = serializers.CharField()
    name = serializers.CharField()


class WarningSerializer(Shape):
    code = serializers.CharField()
    message = serializers.CharField()


class Paged(Shape):
    next_cursor = serializers.CharField(allow_null=True)


class ErrorSerializer(Shape):
    code = serializers.CharField()
    message = serializers.CharField()


class RefusalSerializer(Shape):
    error = ErrorSerializer()

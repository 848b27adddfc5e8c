"""The parts that several answers share, as the OpenAPI schema describes them."""

from typing import Any

from rest_framework import serializers


class AnswerSerializer(serializers.Serializer[Any]):
    pass


class ActorSerializer(AnswerSerializer):
    kind = serializers.CharField()
    name = serializers.CharField()


class WarningSerializer(AnswerSerializer):
    code = serializers.CharField()
    message = serializers.CharField()


class Paged(AnswerSerializer):
    next_cursor = serializers.CharField(allow_null=True)


class ErrorSerializer(AnswerSerializer):
    code = serializers.CharField()
    message = serializers.CharField()


class RefusalSerializer(AnswerSerializer):
    error = ErrorSerializer()

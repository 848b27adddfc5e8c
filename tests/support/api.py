import json
import re
from urllib.parse import quote, urlencode

import jsonschema
from django.test import Client

from api.catalogue import OPERATIONS
from api.schema import PREFIX, openapi


def http_request(name, arguments):
    """The method, address and body with which REST takes this call."""
    operation = OPERATIONS[name]
    arguments = dict(arguments)
    url = PREFIX + re.sub(
        r"{(\w+)}", lambda part: quote(str(arguments.pop(part[1])), safe=""), operation.route
    )
    if not operation.in_query:
        return operation.method, url, json.dumps(arguments)
    query = {key: value if isinstance(value, str) else json.dumps(value) for key, value in arguments.items()}
    return operation.method, f"{url}?{urlencode(query)}", ""


class Calls:
    """`call` gives (status, answer); `ok` and `refused` also say which of the two is expected."""

    def ok(self, operation, /, **arguments):
        status, answer = self.call(operation, **arguments)
        assert status in (200, 201), answer
        return answer

    def refused(self, code, operation, /, **arguments):
        _status, answer = self.call(operation, **arguments)
        assert answer.get("error", {}).get("code") == code, answer
        return answer["error"]


class Api(Calls):
    """An agent's REST client. Every answer is held to the OpenAPI schema."""

    def __init__(self, agent, token):
        self.agent = agent
        self.token = token
        self.client = Client(headers={"Authorization": f"Bearer {token}"})

    def call(self, operation, /, **arguments):
        method, url, body = http_request(operation, arguments)
        response = self.client.generic(method, url, body, content_type="application/json")
        document = openapi()
        described = document["paths"][PREFIX + OPERATIONS[operation].route][method.lower()]["responses"]
        status = "4XX" if 400 <= response.status_code < 500 else str(response.status_code)
        schema = {
            **described[status]["content"]["application/json"]["schema"],
            "components": document["components"],
        }
        jsonschema.Draft202012Validator(schema).validate(response.json())
        return response.status_code, response.json()

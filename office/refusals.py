"""The one way in which a service says no. Each door turns it into its own kind of answer."""

from typing import Any

from django.utils.functional import Promise

STATUS_BY_CODE = {
    "invalid_arguments": 400,
    "invalid_path": 400,
    "invalid_body": 400,
    "invalid_data": 400,
    "invalid_json": 400,
    "invalid_query": 400,
    "department_required": 400,
    "unknown_department": 400,
    "unauthenticated": 401,
    "forbidden": 403,
    "site_path": 403,
    "approval_required": 403,
    "task_required": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "stale_version": 409,
    "duplicate_key": 409,
    "duplicate_person": 409,
    "path_conflict": 409,
    "edit_mismatch": 409,
    "department_mismatch": 409,
    "module_full": 409,
    "slot_full": 409,
    "task_held": 409,
    "task_not_held": 409,
    "already_decided": 409,
    "limit_reached": 409,
    "too_large": 413,
    "secret_found": 422,
    "contact_found": 422,
    "rate_limited": 429,
    "unavailable": 503,
}


class Refusal(Exception):
    """A code for programs, a message that says what to do next, and details that are safe to show."""

    def __init__(self, code: str, message: str | Promise, /, **details: Any) -> None:
        self.code = code
        self.status = STATUS_BY_CODE[code]
        self.message = str(message)
        self.details = details
        super().__init__(self.message)

    def as_json(self) -> dict[str, Any]:
        return {"error": {"code": self.code, "message": self.message, **self.details}}


def invalid_argument(name: str, message: str | Promise) -> Refusal:
    return Refusal("invalid_arguments", message, fields={name: [str(message)]})


def warning(code: str, message: str | Promise) -> dict[str, str]:
    """Something accepted that the caller should look at again."""
    return {"code": code, "message": str(message)}

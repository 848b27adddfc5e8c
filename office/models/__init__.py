from office.models.activity import Event
from office.models.actors import Actor, Agent, User
from office.models.company import Company, Department
from office.models.guard import AllowedValue, BlockedWrite
from office.models.tasks import Task
from office.models.throttle import CallCount

__all__ = [
    "Actor",
    "Agent",
    "AllowedValue",
    "BlockedWrite",
    "CallCount",
    "Company",
    "Department",
    "Event",
    "Task",
    "User",
]

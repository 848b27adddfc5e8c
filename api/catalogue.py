"""Every operation that an agent can call."""

from api import briefing
from approvals import operations as proposals
from dossier import operations as files
from office.catalogue.operation import Operation
from office.operations import history, tasks
from people import operations as people
from records import operations as records
from sites import operations as sites

OPERATIONS: dict[str, Operation] = {
    operation.name: operation
    for module in (briefing, files, history, proposals, records, tasks, people, sites)
    for operation in module.OPERATIONS
}

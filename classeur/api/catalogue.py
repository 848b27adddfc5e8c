"""Every operation that an agent can call."""

from classeur.api.operation import Operation
from classeur.api.operations import briefing, files, history, people, proposals, records, sites, tasks

OPERATIONS: dict[str, Operation] = {
    operation.name: operation
    for module in (briefing, files, history, proposals, records, tasks, people, sites)
    for operation in module.OPERATIONS
}

from classeur.api.operation import Operation

OPERATIONS: list[Operation] = []

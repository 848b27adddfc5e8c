from django.dispatch import Signal

# Sent inside the transaction that changed a module's records, with `module` and how many were `written`.
records_changed = Signal()

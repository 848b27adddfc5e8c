"""Finds secrets and contact details in text. Pure functions: no database, no shared state."""

from office.guard.findings import KIND_LABELS, Finding
from office.guard.policy import Policy
from office.guard.removal import removal_mark, remove_flagged
from office.guard.scanner import scan, scan_secrets

__all__ = ["KIND_LABELS", "Finding", "Policy", "removal_mark", "remove_flagged", "scan", "scan_secrets"]

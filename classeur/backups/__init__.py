"""The whole installation in one file, which restores on either database and in any later release.

It is a zip. `manifest.json` gives the format, the migrations that were applied and, for each table, its
columns, row count and digest. Each table is a member with one JSON array a line: see `members.py`.
"""

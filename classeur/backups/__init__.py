"""The whole installation in one file, which restores on either database and in any later release.

Format 1 is a zip. `manifest.json` gives the migrations that were applied and, for each table, its columns,
row count and digest. `tables/<app>.<model>.jsonl` holds one JSON array a row.
"""

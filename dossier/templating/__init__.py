"""The files of `templates/`, filled with Liquid."""

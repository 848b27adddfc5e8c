PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: run demo test lint bench messages docs

# Options go in ARGS, as in: make run ARGS="--port 8001"
# MEANING=1 adds search by meaning, with a model that runs on this machine.
WITH_MEANING := $(filter-out 0,$(MEANING))
SERVE := $(BIN)/classeur serve $(if $(WITH_MEANING),--meaning)

run: .venv/installed$(if $(WITH_MEANING),-meaning)
	$(SERVE) $(ARGS)

demo: .venv/installed$(if $(WITH_MEANING),-meaning)
	$(SERVE) --demo $(ARGS)

test: .venv/installed-test
	$(BIN)/pytest --numprocesses auto --dist loadfile $(ARGS)

# Loading the settings makes a home, which must not be the one that `make run` uses.
lint messages docs: export CLASSEUR_HOME = .venv/scratch

lint: .venv/installed-lint .venv/installed-meaning
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/classeur makemigrations --check --dry-run

bench: .venv/installed-test
	$(BIN)/python -m benchmarks $(ARGS)

docs: .venv/installed
	DJANGO_SETTINGS_MODULE=classeur.settings $(BIN)/python -m docs.generate

# Needs gettext. The compiled catalogue is committed, so that nothing else does.
messages: .venv/installed
	$(BIN)/classeur makemessages --locale fr --no-location --no-obsolete --ignore tests --ignore benchmarks --ignore examples
	msgfmt --check-format --output-file classeur/locale/fr/LC_MESSAGES/django.mo classeur/locale/fr/LC_MESSAGES/django.po

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Classeur needs Python 3.11 or later: make PYTHON=python3.11 ...")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

.venv/installed-%: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[$*]'
	touch $@ .venv/installed

# `make run` and `make test` set up .venv when it is missing. They need Python 3.11 or later and a C++ compiler.
PYTHON ?= python3
CAMPAIGN ?= config/pedestrian.yaml
BIN := .venv/bin
EXTRAS := ros,prosivic,ray,export,dev

.PHONY: run test lint install

run: install
	$(BIN)/closecall run $(CAMPAIGN) $(ARGS)

test: install
	$(BIN)/pytest -n 2 --dist worksteal $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/installed

# With ROS sourced, the environment uses that ROS rather than the wheels.
.venv/installed: setup.py requirements.txt $(wildcard interfaces/*/*)
	$(PYTHON) -m venv $(if $(ROS_DISTRO),--system-site-packages) .venv
	$(BIN)/pip install -e '.[$(if $(ROS_DISTRO),$(EXTRAS:ros,%=%),$(EXTRAS))]'
	touch $@

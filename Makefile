# `make run` and `make test` set up .venv when it is missing. They need Python 3.11 or later and a C++ compiler.
PYTHON ?= python3
CAMPAIGN ?= config/pedestrian.yaml
BIN := .venv/bin
EXTRAS := ros,prosivic,ray,dev
PACKAGE := setup.py requirements.txt $(wildcard interfaces/*/*)

# ROS loads closecall's messages by name. The wheels put their folder on the search path, but a sourced ROS does not.
ifdef ROS_DISTRO
export LD_LIBRARY_PATH := $(CURDIR)/.venv/lib:$(LD_LIBRARY_PATH)
endif

.PHONY: run test lint install kilted

run: install
	$(BIN)/closecall run $(CAMPAIGN) $(ARGS)

# Three at a time on two cores, since many tests wait for a deadline.
test: install
	$(BIN)/pytest -n 3 --dist worksteal $(ARGS)

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: .venv/installed

.venv/installed: $(PACKAGE)
ifdef ROS_DISTRO
# The environment uses the sourced ROS, for the build too. It keeps the system's NumPy, which cv_bridge was built for.
	$(PYTHON) -m venv --system-site-packages .venv
	$(BIN)/pip install 'setuptools>=68,<80' wheel
	$(BIN)/pip install --no-build-isolation -e '.[$(EXTRAS:ros,%=%)]' "$$($(BIN)/pip list --format=freeze | grep ^numpy==)"
	echo 'export LD_LIBRARY_PATH="$$VIRTUAL_ENV/lib:$$LD_LIBRARY_PATH"' >> $(BIN)/activate
else
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -e '.[$(EXTRAS)]'
endif
	touch $@

# A second environment, for test/ros/test_kilted.py. It has the NumPy of Ubuntu 24.04, which an install there must keep.
kilted: .venv-kilted/installed

.venv-kilted/installed: $(PACKAGE)
	$(PYTHON) -m venv .venv-kilted
	CLOSECALL_ROS_WHEELS=kilted .venv-kilted/bin/pip install -e '.[ros]' 'numpy==1.26.*'
	touch $@

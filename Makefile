PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test docs results chromium jdk

demo: .venv/core
	$(BIN)/rummy simulate gin-standard "knock at once=greedy" "wait for gin=greedy:knock=0" \
		--hands 1000000 --out runs/demo

test: .venv/dev chromium jdk docs
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -n auto --dist loadfile

docs: .venv/dev
	$(BIN)/mkdocs build

results: .venv/dev
	$(BIN)/python experiments/publish.py
	$(BIN)/python experiments/cards.py

chromium:
	@.ci/install-chromium

jdk:
	@.ci/install-jdk

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/core: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

# torch comes first, and pinned: left to the resolver, it may be a CUDA build of several GB.
.venv/dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet torch==2.13.0
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@ .venv/core

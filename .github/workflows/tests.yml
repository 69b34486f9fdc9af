name: tests

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 5 * * 1" # weekly, to meet the newest libraries before a learner does

permissions:
  contents: read

jobs:
  tests:
    strategy:
      fail-fast: false
      matrix:
        system: [ubuntu-latest, macos-latest, windows-latest]
        python: ["3.13", "3.14", "3.15"] # Colab's, the default and the newest
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
        with:
          python-version: ${{ matrix.python }}
          enable-cache: ${{ github.event_name != 'schedule' }}
      # onnxruntime, in the texts extra, has no build for Python 3.15.
      - run: >-
          uv sync --upgrade --all-extras --group browser
          ${{ matrix.python == '3.15' && '--no-extra texts' || '' }}
      - run: uv run pytest

  platforms:
    strategy:
      fail-fast: false
      matrix:
        # The job above has the real Windows, so Wine is left out.
        platform: [workflows, installs, colab, lowest, browsers, hub, binder]
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: astral-sh/setup-uv@v6
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/platforms ${{ matrix.platform }}

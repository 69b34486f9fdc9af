name: site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 26
      - uses: astral-sh/setup-uv@v6
      - run: uv sync --group site --group browser
      - run: uv run python docs/runtime/fetch.py
      - run: uv run sphinx-build -W -d "$RUNNER_TEMP/doctrees" docs _site
      - run: uv run pytest -n 0 tests/teaching/site
        env:
          KMEANS_LAB_REQUIRE_BROWSER: "1"
          KMEANS_LAB_SITE: _site
      - uses: actions/upload-pages-artifact@v3
        with:
          path: _site

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4

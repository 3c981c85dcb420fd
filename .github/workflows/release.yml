# Builds the five executables, tests each on its own platform, and for a tag publishes them and the web page.
name: Release

on:
  push:
    branches: [main]
    tags: ['v*']
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    runs-on: ubuntu-24.04
    # The libraries' sources come through Debian's apt.
    container: debian:12
    timeout-minutes: 30
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make xz-utils
      - uses: actions/checkout@v7
      - uses: mlugg/setup-zig@v2
        with:
          version: 0.15.2
      - run: make deps && make -j"$(nproc)" all release web
      - run: python3 test/platforms/digests.py build/testglean >build/digests.txt
      - name: Check that the tag is this version
        if: github.ref_type == 'tag'
        run: test "$(build/testglean --version)" = "testglean ${GITHUB_REF_NAME#v}"
      - uses: actions/upload-artifact@v7
        with:
          name: built
          path: |
            build/digests.txt
            build/release
            build/web

  test:
    needs: build
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, windows-2025, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: built
          path: build
      - uses: actions/setup-python@v7
        with:
          python-version: '3.13'
      - name: Install the wheel
        run: |
          python -m pip install pytest
          python -m pip install --no-index --find-links build/release testglean
      - name: Write the same bytes as on Linux
        run: python test/platforms/digests.py testglean | diff build/digests.txt -
      - name: Use the Python module
        run: python -c 'import testglean; assert len(testglean.read("samples/pytest.log").tests) == 19'
      - name: Test files, processes and signals
        run: python -m unittest discover -v -s test/platforms
      - id: folder
        run: python -c 'import pathlib; print("uri=" + pathlib.Path("build/release").resolve().as_uri())' >>"$GITHUB_OUTPUT"
      - id: action
        uses: ./
        with:
          download-from: ${{ steps.folder.outputs.uri }}
          run: python -m unittest discover -s test/platforms -k Files
      - run: test "$VERDICT" = passed
        env:
          VERDICT: ${{ steps.action.outputs.verdict }}
      - name: Run on Alpine
        if: runner.os == 'Linux'
        run: |
          docker run --rm -v "$PWD:/checkout" -w /checkout python:3.13-alpine sh -ec '
            pip install --no-index --find-links build/release testglean
            python test/platforms/digests.py testglean | diff build/digests.txt -'
      - name: Build with Homebrew's libraries
        if: runner.os == 'macOS'
        run: |
          make deps && make -j4 install PREFIX="$RUNNER_TEMP/prefix"
          python test/platforms/digests.py "$RUNNER_TEMP/prefix/bin/testglean" | diff build/digests.txt -

  publish:
    if: github.ref_type == 'tag'
    needs: test
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: built
      - run: |
          cp web/index.html release/testglean.html
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes release/*
        env:
          GH_TOKEN: ${{ github.token }}

  # The repository's settings must name GitHub Actions as the source of its Pages, and let tags deploy to github-pages.
  page:
    needs: publish
    runs-on: ubuntu-24.04
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: built
      - uses: actions/upload-pages-artifact@v5
        with:
          path: web
      - id: deploy
        uses: actions/deploy-pages@v5

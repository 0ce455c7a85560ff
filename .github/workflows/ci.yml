name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

defaults:
  run:
    shell: bash

jobs:
  checks:
    name: Tests, types, style and the wheel
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      # The bootstrap asks before it uses sudo, and nobody is here to answer.
      - name: Install the system's packages
        run: .ci/ubuntu-packages
      - name: Use the runner's Chrome for the browser tests
        run: sudo ln -sf "$(command -v google-chrome)" /usr/local/bin/chromium
      - run: .ci/run
      - name: Every system has binaries
        run: .venv/bin/python packaging/check_platforms.py

  laptop:
    name: ${{ matrix.system }}, from Python ${{ matrix.python }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: windows-2025, python: "3.9", launcher: start-windows.bat }
          - { system: windows-2025, python: "3.14", launcher: start-windows.bat }
          - { system: macos-15, python: "3.14", launcher: start-macos.command }
          - { system: macos-15-intel, python: "3.9", launcher: start-macos.command }
          - { system: ubuntu-24.04, python: "3.9", launcher: start-linux.sh }
    env:
      CC: "false"
      CXX: "false"
    steps:
      - uses: actions/checkout@v5
        with:
          path: Žiga's games
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - name: Install the system's packages
        if: runner.os == 'Linux'
        working-directory: Žiga's games
        run: .ci/ubuntu-packages
      - name: Set up and play a game
        working-directory: Žiga's games
        run: python packaging/bootstrap.py simulate --red champion --blue pro --seconds 20 --json | python -m json.tool
      - name: Move the folder, and play through the launcher
        env:
          LAUNCHER: ${{ matrix.launcher }}
        run: |
          mv "Žiga's games" moved
          "moved/$LAUNCHER" simulate --red champion --blue pro --seconds 20
      # Windows' runners have no OpenGL 3.3, which the window's tests need.
      - name: Run the tests
        working-directory: moved
        env:
          LEFT_OUT: ${{ runner.os == 'Windows' && '--ignore=tests/ui' || '' }}
        run: python packaging/bootstrap.py test -q -n 2 ${LEFT_OUT:+"$LEFT_OUT"}

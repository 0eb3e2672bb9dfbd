# Copy to .github/workflows/rulewheel.yml. It needs no secret and no state: the rules are committed.
name: Rulewheel
on: pull_request

permissions:
  actions: read # a private repository needs it to upload the findings
  contents: read
  security-events: write

jobs:
  rules:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # the merge base is needed
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - name: Install Rulewheel
        env:
          SOURCE: ${{ vars.RULEWHEEL_SOURCE }} # what you give pip: a git URL, or a wheel
        run: pip install "$SOURCE"
      - name: The files match the rules
        run: rulewheel sync --check
      - name: The change breaks no rule
        run: >
          rulewheel check --diff --base "origin/$GITHUB_BASE_REF" --shown-to person
          --format sarif > "$RUNNER_TEMP/rulewheel.sarif"
      # Leave this out where code scanning is off, and drop `--format sarif` and the redirection.
      - name: Annotate the pull request
        if: ${{ !cancelled() }}
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: ${{ runner.temp }}/rulewheel.sarif

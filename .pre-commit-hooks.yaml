- id: rulewheel-check
  name: Rulewheel rules
  description: Runs the committed rules on what a commit adds, or on the files that it is given.
  entry: rulewheel check --staged --pre-commit
  language: python
  require_serial: true
  always_run: true
  verbose: true  # or the findings of rules in shadow, which pass, would never be seen
  stages: [pre-commit]

- id: rulewheel-sync
  name: Rulewheel files
  description: Fails if the bundle or an instruction file is out of date.
  entry: rulewheel sync --check
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]

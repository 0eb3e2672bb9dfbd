- id: rulewheel-check
  name: Rulewheel rules
  description: Runs the committed rules on what a commit adds, or on the files that it is given.
  entry: rulewheel check --staged --pre-commit
  language: python
  require_serial: true
  always_run: true
  verbose: true  # or the findings of rules in shadow, which pass, would never be seen
  stages: [pre-commit]

- id: rulewheel-message
  name: Rulewheel rules, with the commit's message
  description: As rulewheel-check, and also the rules on messages. Use it in place of that one.
  entry: rulewheel check --message-file
  language: python
  always_run: true
  verbose: true
  stages: [commit-msg]

- id: rulewheel-sync
  name: Rulewheel files
  description: Fails if the bundle or an instruction file is out of date.
  entry: rulewheel sync --check
  language: python
  pass_filenames: false
  always_run: true
  stages: [pre-commit]

personal_rules: 1
rules:
- statement: Never run `git stash`.
  modality: MUST_NOT
  severity: MEDIUM
  scope: []
  rationale: Said once on 2025-03-21.
  examples: []
  check:
    action:
    - run: git stash
    ask: false
    instead: ''
    stops:
    - git stash
    allows:
    - pwd
    kind: forbid
  enforced: true

# An agent may not change `db/schema.sql`.
statement: Never edit `db/schema.sql`.
modality: MUST_NOT
severity: MEDIUM
check:
  kind: forbid
  action:
  - write: db/schema.sql
  stops:
  - write: db/schema.sql
    content: x
  allows:
  - pwd
maturity: stable

# Rulewheel keeps what follows.
written_in:
- id: 74fc68867fe774b8
  path: CONTRIBUTING.md
  line: 1
proposal_id: 40c883d1788f63e9
revision: 1
approved_at: '2025-03-21T12:00:00Z'
revised_at: '2025-03-21T12:00:00Z'
moves: 1
evidence: 1
position: 43

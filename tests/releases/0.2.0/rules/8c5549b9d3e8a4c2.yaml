# Before an agent runs `git push`, it must run `pytest` successfully.
statement: See the tests pass before you push.
modality: MUST
severity: MEDIUM
rationale: Said once on 2025-03-21.
check:
  kind: require
  before:
    run: git push
  needs:
    run: pytest
  stops:
  - git push
  allows:
  - - pytest
    - git push
maturity: stable

# Rulewheel keeps what follows.
proposal_id: 01ddb8000e2ee59e
revision: 1
approved_at: '2025-03-21T12:00:00Z'
revised_at: '2025-03-21T12:00:00Z'
moves: 1
evidence: 1
position: 41

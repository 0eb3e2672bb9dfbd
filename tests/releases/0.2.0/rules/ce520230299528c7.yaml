# Command check: `pip` becomes `uv`.
statement: Use `uv` instead of `pip`.
modality: MUST
severity: HIGH
rationale: Said once on 2025-03-01.
check:
  kind: command
  command: pip
  rewrite: uv
examples:
- wrong: pip
  right: uv
maturity: experimental

# Rulewheel keeps what follows.
proposal_id: ae905479464b5b74
revision: 2
approved_at: '2025-03-21T12:00:00Z'
revised_at: '2025-03-21T12:00:00Z'
evidence: 1
position: 28

statement: Use `datetime.now(UTC)` instead of `datetime.utcnow()`.
modality: MUST
severity: MEDIUM
scope:
- '*.py'
- '*.pyi'
rationale: Corrected 5 times between 2025-03-01 and 2025-03-06.
check:
  kind: code
  rules:
  - language: python
    rule:
      pattern: datetime.utcnow()
    fix: datetime.now(UTC)
    imports:
    - from datetime import UTC
examples:
- path: app/utcnow_1.py
  wrong: order.seen = datetime.utcnow()
  right: order.seen = datetime.now(UTC)
- path: app/utcnow_2.py
  wrong: refund.seen = datetime.utcnow()
  right: refund.seen = datetime.now(UTC)
- path: app/utcnow_3.py
  wrong: ticket.seen = datetime.utcnow()
  right: ticket.seen = datetime.now(UTC)
maturity: stable

# Rulewheel keeps what follows.
proposal_id: 9d1cafb2473c6b72
revision: 1
approved_at: '2025-03-21T12:00:00Z'
revised_at: '2025-03-21T12:00:00Z'
moves: 1
evidence: 5
position: 27

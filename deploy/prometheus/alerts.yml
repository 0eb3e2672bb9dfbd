# docs/reference/monitoring.md says what each alert means, and what to do.
#
# Every process reads the gauges and the rules' counters from the one database, so they take `max`
# over the processes, never `sum`. Those counters outlive a restart and fall only by `forget`, which
# `increase` would take for a burst. So a rise is the value now, less the least in the range.
groups:
  - name: rulewheel
    rules:
      - alert: RulewheelWorkerDown
        # A stopped container drops out of DNS, and then has no `up` at all.
        expr: up{job="rulewheel-worker"} == 0 or absent(up{job="rulewheel-worker"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: A worker does not answer, or there is none. Events wait in Kafka.

      - alert: RulewheelRoleDown
        expr: rulewheel_role_state{state=~"starting|stuck|dead"}
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.role }} is {{ $labels.state }} on {{ $labels.instance }}."

      - alert: RulewheelDatabaseDown
        expr: rulewheel_database_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot use Postgres."

      - alert: RulewheelKafkaDown
        expr: rulewheel_kafka_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot read Kafka."

      - alert: RulewheelRestoreNeeded
        expr: max(rulewheel_paused) == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The workers are paused. Run `rulewheel rebuild --from-topics`.

      - alert: RulewheelInputUnread
        expr: max by (topic) (rulewheel_input_age_seconds) > 120
        for: 3m
        labels: {severity: critical}
        annotations:
          summary: "Events wait on {{ $labels.topic }}. No worker has that role, or too few."

      - alert: RulewheelProjectionBehind
        expr: max by (projection) (rulewheel_projection_age_seconds{projection!="outbox"}) > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.projection }} is more than five minutes behind."

      - alert: RulewheelOutboxBehind
        expr: max(rulewheel_projection_age_seconds{projection="outbox"}) > 60
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Decisions are not reaching Kafka, so a restore from the topics would lack them.

      - alert: RulewheelForgettingOverdue
        expr: max(rulewheel_forgetting_overdue_seconds) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Kafka still holds handled input, or forgotten text, that should have gone.

      - alert: RulewheelDeadLetters
        expr: max(rulewheel_dead_letters) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Records set aside as dead letters: {{ $value }}."

      - alert: RulewheelRetrying
        expr: sum by (role) (increase(rulewheel_retries_total[2m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.role }} has been retrying for ten minutes. Its log has the cause."

      # Whatever names a process shows, its series add up to the same totals.
      - record: result:rulewheel_evaluations:total
        expr: max by (result) (sum by (job, instance, result) (rulewheel_rule_evaluations_total))
      - record: result:rulewheel_evaluations:rise15m
        expr: |
          result:rulewheel_evaluations:total - min_over_time(result:rulewheel_evaluations:total[15m])

      - alert: RulewheelMostEvaluationsFlagged
        # The least count keeps a few evaluations from raising it, so it needs no `for`.
        expr: |
          sum(result:rulewheel_evaluations:rise15m{result="flagged"})
            / sum(result:rulewheel_evaluations:rise15m) > 0.5
          and sum(result:rulewheel_evaluations:rise15m) >= 100
        labels: {severity: warning}
        annotations:
          summary: Most recent evaluations were flagged. A rule may be too broad.

      - alert: RulewheelMetaRuleFailing
        # This counter is in the database too. Keep the range above `meta_loop.every_minutes`.
        expr: |
          max by (rule) (increase(rulewheel_meta_rule_evaluations_total{severity="fail"}[30m])) > 0
        labels: {severity: warning}
        annotations:
          summary: "The meta rule {{ $labels.rule }} fails. `rulewheel meta steps` has the details."

      - alert: RulewheelRulesUnwatched
        # Even the process that names the most leaves some out.
        expr: min(rulewheel_rule_in_force{rule=""}) > 0
        for: 30m
        labels: {severity: warning}
        annotations:
          summary: "Rules in force that have no name in the metrics, and so no alerts: {{ $value }}."

  # These read up to a week of each rule, so they run less often.
  - name: rulewheel-rules
    interval: 2m
    rules:
      - record: rule:rulewheel_evaluations:total
        expr: |
          sum by (project, rule) (
            max by (project, rule, action) (rulewheel_rule_evaluations_total{rule!=""}))
      - record: rule:rulewheel_blocks:total
        expr: max by (project, rule) (rulewheel_rule_evaluations_total{rule!="", action="blocked"})
      - record: rule:rulewheel_blocks:rise15m
        expr: rule:rulewheel_blocks:total - min_over_time(rule:rulewheel_blocks:total[15m])
      - record: rule:rulewheel_evaluations:rise1d
        expr: rule:rulewheel_evaluations:total - min_over_time(rule:rulewheel_evaluations:total[1d])
      - record: rule:rulewheel_judgements:total
        expr: max by (project, rule, judgement) (rulewheel_rule_judgements_total{rule!=""})
      - record: rule:rulewheel_judgements:rise6h
        expr: rule:rulewheel_judgements:total - min_over_time(rule:rulewheel_judgements:total[6h])

      - alert: RulewheelRuleBlocksMuch
        # Held against the week's busy moments, so that a Monday morning does not raise it.
        expr: |
          rule:rulewheel_blocks:rise15m >= 20
          unless rule:rulewheel_blocks:rise15m
            <= 3 * quantile_over_time(0.99, rule:rulewheel_blocks:rise15m[7d] offset 1h)
        labels: {severity: warning}
        annotations:
          summary: "Rule {{ $labels.rule }} of {{ $labels.project }} blocked {{ $value }} times in 15 minutes."

      - alert: RulewheelRuleSilent
        # For a day while its project was busy, or else for longer than a long weekend.
        expr: |
          (
            rule:rulewheel_evaluations:rise1d == 0
              and on (project) sum by (project) (rule:rulewheel_evaluations:rise1d) >= 100
            or rule:rulewheel_evaluations:total == min_over_time(rule:rulewheel_evaluations:total[4d])
          )
          and rule:rulewheel_evaluations:total - min_over_time(rule:rulewheel_evaluations:total[7d]) >= 100
          and max by (project, rule) (rulewheel_rule_in_force) == 1
        labels: {severity: warning}
        annotations:
          summary: "Rule {{ $labels.rule }} of {{ $labels.project }} used to run, and has stopped."

      - alert: RulewheelFalseFindingsRising
        # At least five, over a tenth of its judgements, and over twice the share of the week before.
        expr: |
          sum by (project, rule) (rule:rulewheel_judgements:rise6h{judgement="false"}) >= 5
          and (
            sum by (project, rule) (rule:rulewheel_judgements:rise6h{judgement="false"})
              / sum by (project, rule) (rule:rulewheel_judgements:rise6h) > 0.1
          )
          unless (
            sum by (project, rule) (rule:rulewheel_judgements:rise6h{judgement="false"})
              / sum by (project, rule) (rule:rulewheel_judgements:rise6h)
          ) <= 2 * (
            sum by (project, rule) (
              sum_over_time(rule:rulewheel_judgements:rise6h{judgement="false"}[7d] offset 6h))
              / sum by (project, rule) (sum_over_time(rule:rulewheel_judgements:rise6h[7d] offset 6h))
          )
        labels: {severity: warning}
        annotations:
          summary: "Rule {{ $labels.rule }} of {{ $labels.project }} had {{ $value }} false findings in 6 hours."

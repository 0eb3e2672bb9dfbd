# For `promtool test rules`. A sample a minute.
rule_files: [../../deploy/prometheus/alerts.yml]
evaluation_interval: 1m

tests:
  - name: a worker stops answering, and then vanishes
    interval: 1m
    input_series:
      - {series: 'up{job="rulewheel-worker", instance="a"}', values: 1 0 1 1 0 0 0 stale _ _ _ 1}
    alert_rule_test:
      - {alertname: RulewheelWorkerDown, eval_time: 1m}
      - {alertname: RulewheelWorkerDown, eval_time: 5m}
      - alertname: RulewheelWorkerDown
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, job: rulewheel-worker, instance: a}
            exp_annotations: &worker
              summary: A worker does not answer, or there is none. Events wait in Kafka.
      - alertname: RulewheelWorkerDown
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, job: rulewheel-worker}
            exp_annotations: *worker
      - {alertname: RulewheelWorkerDown, eval_time: 11m}

  - name: one process loses the database
    interval: 1m
    input_series:
      - {series: 'rulewheel_database_up{instance="a"}', values: 1 0 0 1}
      - {series: 'rulewheel_database_up{instance="b"}', values: 1 1 1 1}
    alert_rule_test:
      - {alertname: RulewheelDatabaseDown, eval_time: 1m}
      - alertname: RulewheelDatabaseDown
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations: {summary: a cannot use Postgres.}
      - {alertname: RulewheelDatabaseDown, eval_time: 3m}

  - name: search and the outbox fall behind, and the graph keeps up
    interval: 1m
    input_series:
      - {series: 'rulewheel_projection_age_seconds{projection="search", instance="a"}', values: 0+60x15 0}
      - {series: 'rulewheel_projection_age_seconds{projection="search", instance="b"}', values: 0+60x15 0}
      - {series: 'rulewheel_projection_age_seconds{projection="graph", instance="a"}', values: 200+0x15}
      - {series: 'rulewheel_projection_age_seconds{projection="outbox", instance="a"}', values: 0+60x15 0}
    alert_rule_test:
      - {alertname: RulewheelProjectionBehind, eval_time: 10m}
      - alertname: RulewheelProjectionBehind
        eval_time: 11m
        exp_alerts:
          - exp_labels: {severity: warning, projection: search}
            exp_annotations: {summary: search is more than five minutes behind.}
      - {alertname: RulewheelOutboxBehind, eval_time: 3m}
      - alertname: RulewheelOutboxBehind
        eval_time: 4m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: Decisions are not reaching Kafka, so a restore from the topics would lack them.
      - {alertname: RulewheelProjectionBehind, eval_time: 16m}
      - {alertname: RulewheelOutboxBehind, eval_time: 16m}

  - name: dead letters are counted once, until they are dealt with
    interval: 1m
    input_series:
      - {series: 'rulewheel_dead_letters{instance="a"}', values: 0 2+0x5 0}
      - {series: 'rulewheel_dead_letters{instance="b"}', values: 0 2+0x5 0}
    alert_rule_test:
      - {alertname: RulewheelDeadLetters, eval_time: 5m}
      - alertname: RulewheelDeadLetters
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: "Records set aside as dead letters: 2."}
      - {alertname: RulewheelDeadLetters, eval_time: 7m}

  - name: one role goes on retrying, and another recovers
    interval: 1m
    input_series:
      - {series: 'rulewheel_retries_total{role="search"}', values: 0+12x15 180x3}
      - {series: 'rulewheel_retries_total{role="graph"}', values: 0 12 24+0x13}
    alert_rule_test:
      - {alertname: RulewheelRetrying, eval_time: 10m}
      - alertname: RulewheelRetrying
        eval_time: 12m
        exp_alerts:
          - exp_labels: {severity: warning, role: search}
            exp_annotations:
              summary: search has been retrying for ten minutes. Its log has the cause.
      - {alertname: RulewheelRetrying, eval_time: 19m}

  - name: few are flagged of few, then few of many, then most of many, as two processes report
    interval: 1m
    input_series:
      - {series: 'rulewheel_rule_evaluations_total{instance="a", result="flagged"}', values: 0 60 60 500+0x20}
      - {series: 'rulewheel_rule_evaluations_total{instance="a", result="passed"}', values: 0 0 200 200+0x20}
      - {series: 'rulewheel_rule_evaluations_total{instance="b", rule="r", result="flagged"}', values: 0 60 60 500+0x20}
      - {series: 'rulewheel_rule_evaluations_total{instance="b", rule="r", result="passed"}', values: 0 0 200 200+0x20}
    alert_rule_test:
      - {alertname: RulewheelMostEvaluationsFlagged, eval_time: 1m}
      - {alertname: RulewheelMostEvaluationsFlagged, eval_time: 2m}
      - alertname: RulewheelMostEvaluationsFlagged
        eval_time: 3m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: Most recent evaluations were flagged. A rule may be too broad.
      - {alertname: RulewheelMostEvaluationsFlagged, eval_time: 20m}

  - name: one meta rule fails once, as two processes report, and another only warns
    interval: 1m
    input_series:
      - series: 'rulewheel_meta_rule_evaluations_total{instance="a", rule="budget_drift", severity="fail"}'
        values: 0x4 1x40
      - series: 'rulewheel_meta_rule_evaluations_total{instance="b", rule="budget_drift", severity="fail"}'
        values: 0x4 1x40
      - series: 'rulewheel_meta_rule_evaluations_total{instance="a", rule="idle_rule", severity="warn"}'
        values: 0+1x45
    alert_rule_test:
      - {alertname: RulewheelMetaRuleFailing, eval_time: 4m}
      - alertname: RulewheelMetaRuleFailing
        eval_time: 20m
        exp_alerts:
          - exp_labels: {severity: warning, rule: budget_drift}
            exp_annotations:
              summary: The meta rule budget_drift fails. `rulewheel meta steps` has the details.
      - {alertname: RulewheelMetaRuleFailing, eval_time: 40m}

  - name: one role is stuck for a while, and another is slow to start
    interval: 1m
    input_series:
      - series: 'rulewheel_role_state{instance="a", role="jobs", state="stuck"}'
        values: _ 1x4 stale
      - series: 'rulewheel_role_state{instance="a", role="verdicts", state="starting"}'
        values: 1 1 stale
      - series: 'rulewheel_role_state{instance="a", role="outbox", state="ok"}'
        values: 1x6
    alert_rule_test:
      - {alertname: RulewheelRoleDown, eval_time: 3m}
      - alertname: RulewheelRoleDown
        eval_time: 4m
        exp_alerts:
          - exp_labels: {severity: critical, instance: a, role: jobs, state: stuck}
            exp_annotations:
              summary: "jobs is stuck on a."
      - {alertname: RulewheelRoleDown, eval_time: 6m}

  - name: one process loses Kafka
    interval: 1m
    input_series:
      - series: 'rulewheel_kafka_up{instance="a"}'
        values: 1 0 0 1
    alert_rule_test:
      - {alertname: RulewheelKafkaDown, eval_time: 1m}
      - alertname: RulewheelKafkaDown
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: critical, instance: a}
            exp_annotations:
              summary: "a cannot read Kafka."
      - {alertname: RulewheelKafkaDown, eval_time: 3m}

  - name: a backup is put back, and nobody reads corrections until the restore
    interval: 1m
    input_series:
      - series: 'rulewheel_paused{instance="a"}'
        values: 0 1x6 0
      - series: 'rulewheel_input_age_seconds{instance="a", topic="corrections"}'
        values: 0+60x7 0
      - series: 'rulewheel_input_age_seconds{instance="a", topic="verdicts"}'
        values: 5 9000 5x6
    alert_rule_test:
      - {alertname: RulewheelRestoreNeeded, eval_time: 1m}
      - alertname: RulewheelRestoreNeeded
        eval_time: 2m
        exp_alerts:
          - exp_labels: {severity: critical}
            exp_annotations:
              summary: "The workers are paused. Run `rulewheel rebuild --from-topics`."
      - {alertname: RulewheelRestoreNeeded, eval_time: 8m}
      - {alertname: RulewheelInputUnread, eval_time: 5m}
      - alertname: RulewheelInputUnread
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: critical, topic: corrections}
            exp_annotations:
              summary: "Events wait on corrections. No worker has that role, or too few."
      - {alertname: RulewheelInputUnread, eval_time: 8m}

  - name: a purge is late
    interval: 1m
    input_series:
      - series: 'rulewheel_forgetting_overdue_seconds{instance="a"}'
        values: 0+60x7 0
    alert_rule_test:
      - {alertname: RulewheelForgettingOverdue, eval_time: 5m}
      - alertname: RulewheelForgettingOverdue
        eval_time: 6m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "Kafka still holds handled input, or forgotten text, that should have gone."
      - {alertname: RulewheelForgettingOverdue, eval_time: 8m}

  - name: no process names the rules, until one is given a token
    interval: 1m
    input_series:
      - series: 'rulewheel_rule_in_force{instance="a"}'
        values: 3x35
      - series: 'rulewheel_rule_in_force{instance="b"}'
        values: 3x32 0x2
    alert_rule_test:
      - {alertname: RulewheelRulesUnwatched, eval_time: 29m}
      - alertname: RulewheelRulesUnwatched
        eval_time: 31m
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: "Rules in force that have no name in the metrics, and so no alerts: 3."
      - {alertname: RulewheelRulesUnwatched, eval_time: 34m}

  - name: a quiet rule blocks much, beside one that always does, one that advises and one that is forgotten
    interval: 1m
    input_series:
      - series: 'rulewheel_rule_evaluations_total{instance="a", project="shop", rule="quiet", action="blocked"}'
        values: 7x99 37x25
      - series: 'rulewheel_rule_evaluations_total{instance="b", project="shop", rule="quiet", action="blocked"}'
        values: 7x99 37x25
      - series: 'rulewheel_rule_evaluations_total{instance="a", project="shop", rule="busy", action="blocked"}'
        values: 0+10x125
      - series: 'rulewheel_rule_evaluations_total{instance="a", project="shop", rule="shadow", action="advised"}'
        values: 0x99 500x25
      - series: 'rulewheel_rule_evaluations_total{instance="a", project="shop", rule="forgotten", action="blocked"}'
        values: 900x99 800x25
    alert_rule_test:
      - {alertname: RulewheelRuleBlocksMuch, eval_time: 98m}
      - alertname: RulewheelRuleBlocksMuch
        eval_time: 102m
        exp_alerts:
          - exp_labels: {severity: warning, project: shop, rule: quiet}
            exp_annotations:
              summary: "Rule quiet of shop blocked 30 times in 15 minutes."
      - {alertname: RulewheelRuleBlocksMuch, eval_time: 120m}

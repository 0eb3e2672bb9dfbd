# For `promtool test rules`. A sample an hour, for the alerts that look back over days.
rule_files: [../../deploy/prometheus/alerts.yml]
evaluation_interval: 1h

tests:
  - name: a rule stops and starts again, beside a busy one, a retired one and one that hardly ran
    interval: 1h
    input_series:
      - series: 'rulewheel_rule_evaluations_total{project="shop", rule="stops", action="none"}'
        values: 0+10x19 200x29 210x2
      - {series: 'rulewheel_rule_evaluations_total{project="shop", rule="busy", action="none"}', values: 0+10x52}
      - {series: 'rulewheel_rule_evaluations_total{project="shop", rule="old", action="none"}', values: 0+10x19 200x32}
      - {series: 'rulewheel_rule_evaluations_total{project="shop", rule="rare", action="none"}', values: 0+1x19 20x32}
      - {series: 'rulewheel_rule_in_force{project="shop", rule="stops"}', values: 1x52}
      - {series: 'rulewheel_rule_in_force{project="shop", rule="busy"}', values: 1x52}
      - {series: 'rulewheel_rule_in_force{project="shop", rule="old"}', values: 1x19 0x32}
      - {series: 'rulewheel_rule_in_force{project="shop", rule="rare"}', values: 1x52}
    alert_rule_test:
      - {alertname: RulewheelRuleSilent, eval_time: 42h}
      - alertname: RulewheelRuleSilent
        eval_time: 45h
        exp_alerts:
          - exp_labels: {severity: warning, project: shop, rule: stops}
            exp_annotations: &silent
              summary: Rule stops of shop used to run, and has stopped.
      - {alertname: RulewheelRuleSilent, eval_time: 50h}

  - name: a whole project is quiet over a weekend, and then for longer
    interval: 1h
    input_series:
      - series: 'rulewheel_rule_evaluations_total{project="shop", rule="stops", action="none"}'
        values: 0+10x19 200x99 210x2
      - {series: 'rulewheel_rule_in_force{project="shop", rule="stops"}', values: 1x122}
    alert_rule_test:
      - {alertname: RulewheelRuleSilent, eval_time: 92h}
      - alertname: RulewheelRuleSilent
        eval_time: 117h
        exp_alerts:
          - exp_labels: {severity: warning, project: shop, rule: stops}
            exp_annotations: *silent
      - {alertname: RulewheelRuleSilent, eval_time: 120h}

  - name: a good rule turns bad for an hour, and one that was always noisy stays so
    interval: 1h
    input_series:
      - {series: 'rulewheel_rule_judgements_total{project="shop", rule="good", judgement="true"}', values: 0+5x40}
      - {series: 'rulewheel_rule_judgements_total{project="shop", rule="good", judgement="false"}', values: 0x9 1x19 9x10}
      - {series: 'rulewheel_rule_judgements_total{project="shop", rule="noisy", judgement="true"}', values: 0+5x40}
      - {series: 'rulewheel_rule_judgements_total{project="shop", rule="noisy", judgement="false"}', values: 0+2x40}
    alert_rule_test:
      - {alertname: RulewheelFalseFindingsRising, eval_time: 29h}
      - alertname: RulewheelFalseFindingsRising
        eval_time: 31h
        exp_alerts:
          - exp_labels: {severity: warning, project: shop, rule: good}
            exp_annotations: {summary: Rule good of shop had 8 false findings in 6 hours.}
      - {alertname: RulewheelFalseFindingsRising, eval_time: 37h}

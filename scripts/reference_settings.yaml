# What each setting means, for docs/reference/settings.md. The defaults come from the code.
General:
  home: The folder that holds `rulewheel.db`. It is the platform's user data folder unless you set it. The flag is `--home`.
  project: The [project](../concepts/projects.md) whose rules are used. The flag is `--project`.
  actor: Your name in previews, approvals and the audit log. It is git's `user.email`, or else your login name, unless you set it.
  team: The team that your corrections and verdicts are [put down to](events.md#agent-model-and-team). A server does not apply its own to a token's events.
  at: The time that a command or hook takes for [now](../guides/measure.md#simulate-another-time). The flag is `--at`.
  batch_size: How many events go into one transaction. It never changes a result.
Learning:
  similarity: How alike two edits must be to teach one lesson, as a cosine. Like the next three, a new value applies to a cluster when that next changes.
  min_corrections: How many corrections make a proposal.
  window_days: The number of days within which those corrections must have occurred.
  min_confidence: The confidence that a proposal must exceed.
  sweep_at: When the daily jobs are due, in UTC.
  agents: More texts that mark a commit as an agent's. In a variable, separate them with commas.
Graduation:
  min_judgements: How many judged findings a rule needs before its [maturity](../concepts/graduation.md#maturity) changes.
  stable_days: How many days a rule must wait to become `stable`.
  stable_rate: A rule becomes `stable` only if less than this share of its findings is false.
  proven_days: How many days a rule must wait to become `proven`.
  proven_rate: A rule becomes `proven` only if less than this share is false.
  demote_rate: A rule goes back to `experimental` if more than this share is false.
Measuring:
  recurrence_grace_days: How many days after its approval a rule can first fail [`recurrence --check`](../guides/measure.md#fail-ci-when-a-mistake-comes-back).
  recurrence_allowlist: The rules that `recurrence --check` lets pass, as a mapping from id to reason.
  meta_loop: The [meta rules and their schedule](meta-rules.md#settings).
Hooks:
  context_budget: How many characters of rules a conversation starts with, up to 8000. With `0` the hook delivers none.
  background_drain: Whether the hook starts the process that moves what it captured into the journal.
  server_url: The address of your [team's server](../guides/team.md).
  server_token: The token for that server, which always needs one.
Rule files:
  instructions: Which of `agents`, `claude`, `gemini`, `cursor` and `copilot` get [instruction files](rule-files.md#instruction-files). Unless you set it, Rulewheel goes by the files in the repository. Keep this and the next three in the `rulewheel.yaml` at the repository's top.
  instruction_budget: The most bytes in an instruction file's block, from 1,000 to 30,000.
  destinations: Your [custom destinations](rule-files.md#custom-destinations).
  auto_sync: Whether a change to the rules also writes the files.
GitHub:
  github_token: The token for reading pull requests. For github.com only, `GH_TOKEN` or `GITHUB_TOKEN` will do. Without one, you can read only public repositories, at 60 requests an hour.
  github_api_url: For an Enterprise server, `https://HOST/api/v3`. No redirect or next page is followed to another host. A token from the environment is not sent to an address that only `rulewheel.yaml` names.
  github_webhook_secret: The secret that GitHub signs with. Setting it turns the [webhook](../guides/pull-requests.md) on.
Models:
  embedder: The [embedding model](../guides/models.md), which is `minilm`, `none`, `gemini:MODEL` or `openai:MODEL`.
  embedder_url: The embedder's server, if it is not the provider's.
  embedder_key: The key for that server.
  minilm_folder: A folder with MiniLM's files, in place of the Hugging Face cache.
  model: The model that rewords drafts, which is `gemini:MODEL`, `anthropic:MODEL` or `openai:MODEL`.
  model_url: That model's server, if it is not the provider's.
  model_key: The key for that server.
  model_timeout: Seconds for one whole call, retries included.
Cluster:
  database_url: A `postgresql://` address to use in place of SQLite, with the user, the password and libpq's options, such as `?sslmode=verify-full`. It needs the `cluster` extra.
  namespace: The start of the names of topics, consumer groups and indices. It also marks graph nodes.
  wait_timeout: Seconds without progress after which a command stops waiting for the workers.
  metrics_rules: How many rules get [series of their own](monitoring.md#how-many-series) in `/metrics`.
  public_metrics: Whether `/metrics` [names projects and rules](monitoring.md#who-sees-the-names) to every caller.
  kafka_servers: One `host:port`, or several with commas.
  kafka_security: One of `PLAINTEXT`, `SSL`, `SASL_PLAINTEXT` and `SASL_SSL`.
  kafka_sasl_mechanism: One of `PLAIN`, `SCRAM-SHA-256` and `SCRAM-SHA-512`. Only `PLAIN` is tested.
  kafka_user: The SASL user.
  kafka_password: The SASL password.
  kafka_ca_file: A PEM file to use in place of the system's certificate authorities.
  kafka_cert_file: A client certificate in PEM. Client certificates are not tested.
  kafka_key_file: That certificate's key.
  kafka_partitions: How many partitions a new topic gets.
  kafka_replication: How many replicas a new topic gets. Unless you set it, that is 3, or the number of brokers if there are fewer.
  kafka_timeout: Seconds after which a delivery counts as failed.
  search_url: The [search server](cluster.md#the-search-server), as `https://HOST:PORT`.
  search_engine: Either `elasticsearch` or `opensearch`.
  search_user: The user, for basic authentication.
  search_password: That user's password.
  search_api_key: An encoded API key, which is sent in place of the user and password.
  search_ca_file: The search server's certificate authority, in PEM.
  graph_url: The [Neo4j server](graph.md), as a `bolt://` or `neo4j+s://` address.
  graph_user: The Neo4j user.
  graph_password: That user's password.
  graph_database: The Neo4j database, if it is not the server's default.
  graph_refresh: Seconds between updates of the [rules' figures](graph.md#figures) in Neo4j.

// A service that knows Rulewheel only from docs/guides/send-events.md and docs/reference/events.md.
// It needs BROKER, NAMESPACE, API and a producer's TOKEN. Someone else approves its proposal.
const assert = require("node:assert/strict");
const { setTimeout: sleep } = require("node:timers/promises");
const { Parser } = require("@asyncapi/parser");
const { CloudEvent, HTTP, Kafka } = require("cloudevents");
const kafkajs = require("kafkajs");

const { BROKER, NAMESPACE, API, TOKEN } = process.env;
const [source, project] = ["review-bot", "shop"];
const authorization = `Bearer ${TOKEN}`;
const kafka = new kafkajs.Kafka({ brokers: [BROKER], logLevel: kafkajs.logLevel.NOTHING });
const producer = kafka.producer({ createPartitioner: kafkajs.Partitioners.DefaultPartitioner });
const follower = kafka.consumer({ groupId: `${NAMESPACE}-follower` });

const event = (id, type, data, more) =>
  new CloudEvent({ id, source, project, type: `rulewheel.${type}`, data, ...more });

const correction = (id, name, more) => {
  const file = (call) => `from datetime import UTC, datetime\n\n\ndef ${name}():\n    return ${call}\n`;
  const [before, after] = [file("datetime.utcnow()"), file("datetime.now(UTC)")];
  const content = { path: `app/${name}.py`, before, after };
  return event(id, "correction.captured", { content, agent: "review-bot", team: "web" }, more);
};

async function byKafka(mode, topic, sent) {
  const { headers, value } = Kafka[mode](sent);
  const text = typeof value === "string" ? value : JSON.stringify(value);
  const given = Object.fromEntries(Object.entries(headers).filter(([, header]) => header));
  const messages = [{ key: project, headers: given, value: text }];
  await producer.send({ topic: `${NAMESPACE}.${topic}`, messages });
}

async function byHttp(mode, sent) {
  const { headers, body } = HTTP[mode](sent);
  const request = { method: "POST", headers: { ...headers, authorization }, body };
  const answer = await fetch(`${API}/api/v1/events`, request);
  assert.equal(answer.status, 202, await answer.text());
}

const get = (path) => fetch(`${API}/api/v1/${path}`, { headers: { authorization } });
const receipt = async (id) => (await get(`events/${encodeURIComponent(id)}?source=${source}`)).json();

async function until(look) {
  for (let tries = 0; tries < 600; tries++, await sleep(100)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`it never came true: ${look}`);
}

async function settled(id) {
  const found = await until(async () => {
    const now = await receipt(id);
    assert.ok(now.status, now.detail);
    return now.status !== "waiting" && now;
  });
  console.log(`${id}: ${found.status}${found.reason ? `, as ${found.reason}` : ""}`);
  return found;
}

async function main() {
  const described = await (await fetch(`${API}/asyncapi.json`)).text();
  const { document, diagnostics } = await new Parser().parse(described);
  assert.deepEqual(diagnostics.filter(({ severity }) => severity < 2), []);
  console.log(`AsyncAPI: ${document.channels().length} topics, with no error and no warning`);

  const changes = [];
  await Promise.all([producer.connect(), follower.connect()]);
  await follower.subscribe({ topic: `${NAMESPACE}.changes`, fromBeginning: true });
  await follower.run({
    eachMessage: async ({ message }) => {
      const headers = { "content-type": String(message.headers["content-type"]) };
      const change = Kafka.toEvent({ key: message.key, headers, value: String(message.value) });
      assert.ok(change.validate());
      changes.push(change);
    },
  });

  await byKafka("binary", "corrections", correction("kafka/binary", "created"));
  await byKafka("structured", "corrections", correction("kafka/structured", "paid"));
  await byHttp("binary", correction("http/binary", "shipped"));
  await byHttp("structured", correction("http/structured", "returned"));
  const ids = ["kafka/binary", "kafka/structured", "http/binary", "http/structured"];
  for (const id of ids) assert.equal((await settled(id)).status, "applied");

  await byKafka("binary", "corrections", correction("late", "x", { time: "2962-01-01T00:00:00Z" }));
  assert.match((await settled("late")).reason, /clock/);
  assert.equal((await get(`events/never-sent?source=${source}`)).status, 404);

  const { id, data } = await until(() => changes.find((c) => c.type === "rulewheel.rule.approved"));
  const { items } = await (await get("changes")).json();
  assert.ok(items.some((change) => change.id === id));
  assert.deepEqual((await receipt(ids[0])).led_to.rule_ids, [data.rule_id]);
  const { rules } = await (await get("bundle")).json();
  console.log(`approved: ${rules.find((rule) => rule.id === data.rule_id).statement}`);

  const verdicts = [{ evaluation_id: "run-1", rule_id: data.rule_id }];
  await byKafka("binary", "verdicts", event("run-1", "verdicts.recorded", { verdicts }));
  assert.deepEqual((await settled("run-1")).led_to.rule_ids, [data.rule_id]);
  console.log(`changes: ${changes.map((change) => change.type).join(", ")}`);
}

main().finally(() => Promise.all([producer.disconnect(), follower.disconnect()]));

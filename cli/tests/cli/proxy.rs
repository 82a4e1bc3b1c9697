//! `proxy` and `pins`. The server is `tee`, which keeps what reaches it and sends it back, so a test
//! speaks for the server too. The official SDKs have their turn in `../mcp`.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout};

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, policy, starve, testdata, token};

const SPEC: &str = "{files: {deny: ['**/.env*', 'keys/**']}, commands: {deny: [helm uninstall]}, \
    mcp: {deny: [db/drop], ask: [db/migrate]}}";
const PROXY: &str = "cyberboar proxy --policy policy.yaml --name db --audit audit.jsonl";

struct Client {
    proxy: Child,
    answers: BufReader<ChildStdout>,
}

impl Client {
    fn new(sandbox: &Sandbox) -> Self {
        Self::of(sandbox.start(&format!("{PROXY} -- tee received 2>/dev/null")))
    }

    fn of(mut proxy: Child) -> Self {
        Self { answers: BufReader::new(proxy.stdout.take().unwrap()), proxy }
    }

    fn able_to_ask(sandbox: &Sandbox) -> Self {
        let mut client = Self::new(sandbox);
        client.passes(
            json!({"id": 0, "method": "initialize", "params": {"capabilities": {"elicitation": {}}}}),
        );
        client
    }

    fn send(&mut self, line: impl AsRef<[u8]>) {
        self.proxy.stdin.as_mut().unwrap().write_all(&[line.as_ref(), b"\n"].concat()).unwrap();
    }

    fn line(&mut self) -> String {
        let mut line = String::new();
        self.answers.read_line(&mut line).unwrap();
        line
    }

    fn exchange(&mut self, message: impl ToString) -> Value {
        self.send(message.to_string());
        serde_json::from_str(&self.line()).unwrap()
    }

    #[track_caller]
    fn passes(&mut self, message: Value) {
        assert_eq!(self.exchange(&message), message);
    }

    #[track_caller]
    fn refused(&mut self, message: Value) -> String {
        let answer = self.exchange(&message);
        assert_eq!((&answer["id"], &answer["result"]["isError"]), (&message["id"], &json!(true)), "{answer}");
        answer["result"]["content"][0]["text"].as_str().unwrap().into()
    }

    fn listed(&mut self, tools: Value) -> Vec<String> {
        let answer = self.exchange(json!({"id": 1, "result": {"tools": tools}}));
        answer["result"]["tools"]
            .as_array()
            .unwrap()
            .iter()
            .map(|tool| tool["name"].as_str().unwrap().into())
            .collect()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.proxy.wait().unwrap();
    }
}

fn call(id: impl Into<Value>, tool: &str, arguments: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": id.into(), "method": "tools/call", "params": {"name": tool, "arguments": arguments}})
}

fn rulings(sandbox: &Sandbox) -> Vec<String> {
    let text = |event: &Value, key: &str| event[key].as_str().unwrap().to_owned();
    sandbox.events().iter().map(|event| text(event, "decision") + " " + &text(event, "rule")).collect()
}

#[test]
fn calls_are_judged_by_name_and_argument() {
    let sandbox = Sandbox::new(SPEC);
    let mut client = Client::new(&sandbox);
    client.refused(call(1, "drop", json!({})));
    assert!(client.refused(call("two", "read_file", json!({"path": ".env"}))).contains("files.deny[0]"));
    client.refused(call(3, "exec", json!({"command": "helm uninstall shop"})));
    assert!(!client.refused(call(4, "post", json!({"body": token()}))).contains(&token()));
    let read = |name| json!({"id": 5, "method": "resources/read", "params": {"uri": format!("file://{}", sandbox.path(name).display())}});
    assert_eq!(client.exchange(read("%2Eenv"))["error"]["code"], -31403);
    client.send(r#"{"method":"tools/call","params":{"name":"drop"}}"#);
    client.passes(read("notes"));
    drop(client);

    assert_eq!(sandbox.text("received"), format!("{}\n", read("notes")));
    let denied = [
        "mcp.deny[0]",
        "files.deny[0]",
        "commands.deny[0]",
        "secrets.github-pat",
        "files.deny[0]",
        "mcp.deny[0]",
    ];
    assert_eq!(rulings(&sandbox)[..6], denied.map(|rule| format!("deny {rule}")));
    let event = &sandbox.events()[1];
    assert_eq!(
        [&event["agent"], &event["toolUseId"], &event["actions"][0]["mcpTool"]],
        ["mcp-proxy", "two", "read_file"]
    );
    assert!(!sandbox.text("audit.jsonl").contains(&token()));
}

#[test]
fn everything_else_passes_byte_for_byte() {
    let sandbox = Sandbox::new(SPEC);
    let mut lines = String::from(
        "{ \"method\" : \"tools\\/call\", \"id\":1.0, \"params\":{\"name\":\"é\",\"arguments\":{\"n\":123456789012345678901234567890}}}\r\n\
         \n{\"method\":\"notifications/cancelled\",\"params\":{\"requestId\":1}}\n\
         {\"id\":7,\"error\":{\"code\":1,\"message\":\"no\"}}\n\
         {\"id\":8,\"result\":{\"tools\":[ {\"name\" : \"a\"} ]}}\n\
         [{\"id\":2,\"method\":\"ping\"},{\"id\":3,\"method\":\"tools/call\",\"params\":{\"name\":\"a\"}}]\n",
    );
    lines += &format!("{}\n", json!({"id": 4, "result": {"text": "large ".repeat(1 << 20)}}));
    lines += &format!("{}\n", call(5, "write", json!({"content": "large ".repeat(1 << 17)})));
    lines.extend((0..500).map(|id| format!("{}\n", call(id, "count", json!({})))));
    sandbox.write("sent", &lines);
    let server = "sh -c 'echo starting; tee received; echo noted >&2; exit 7'";
    let ran = sandbox.shell(&format!("{PROXY} -- {server} <sent"), "");
    assert!(sandbox.text("received") == lines && ran.stdout == format!("starting\n{lines}"));
    assert_eq!((ran.status, &*ran.stderr), (7, "noted\n"));
}

#[test]
fn what_a_server_could_read_differently_is_refused() {
    let sandbox = Sandbox::new(SPEC);
    let mut client = Client::new(&sandbox);
    let lines: [(&[u8], Value); 14] = [
        (br#"{"id":1,"method":"tools/call","params":{"name":"drop","name":"a"}}"#, json!(1)),
        (br#"{"id":1,"method":"tools/call","params":{"name":"a","Name":"drop"}}"#, json!(1)),
        (br#"{"id":1,"method":"ping","METHOD":"tools/call","params":{"name":"drop"}}"#, json!(1)),
        (
            "{\"id\":1,\"method\":\"tools/call\",\"params\":{\"name\":\"a\"},\"param\u{17f}\":{}}".as_bytes(),
            json!(1),
        ),
        (br#"{"id":1,"method":"Tools/Call","params":{"name":"drop"}}"#, json!(1)),
        (br#"{"id":1,"method":"tools/call","params":{"name":"drop\u0000"}}"#, json!(1)),
        (br#"{"id":1,"method":"tools/call","params":["drop"]}"#, json!(1)),
        (br#"{"id":1,"method":"tools/call","params":{"name":"a","arguments":"{}"}}"#, json!(1)),
        (br#"{"id":1,"method":"tools/call","params":{"name":"a\ud800"}}"#, json!(1)),
        (b"{\"id\":1,\"method\":\"tools/call\",\"params\":{\"name\":\"a\xff\"}}", json!(1)),
        (b"{\"id\":1,\"method\":\"ping\",\"params\":\r{\"method\":\"tools/call\"}\r}", json!(1)),
        (br#"{"id":1,"method":"ping"}{"id":2,"method":"tools/call"}"#, Value::Null),
        (br#"{"id":1,"result":{},"result":{}}"#, Value::Null),
        (br#"{"id":1,"method":"tools/call","#, Value::Null),
    ];
    for (line, id) in &lines {
        client.send(line);
        let answer: Value = serde_json::from_str(&client.line()).unwrap();
        assert!(answer["id"] == *id && answer["error"]["code"].is_i64(), "{}: {answer}", line.escape_ascii());
    }
    let answers = client.exchange(json!([call(1, "a", json!({})), call(2, "drop", json!({}))]));
    assert_eq!(
        (&answers[0]["error"]["code"], &answers[1]["result"]["isError"]),
        (&json!(-31403), &json!(true))
    );
    client.send(vec![b' '; (64 << 20) + 1]);
    assert!(client.line().contains("larger than 64 MiB"));
    drop(client);
    assert_eq!(sandbox.text("received"), "");
    assert_eq!(rulings(&sandbox)[..lines.len()], ["deny error.invalidInput"; 14]);
}

#[test]
fn relative_paths_are_judged_from_every_directory_of_the_server() {
    let sandbox = Sandbox::new(SPEC);
    sandbox.write("../served/keys/a", "");
    sandbox.write("../a root/.env", "");
    std::os::unix::fs::symlink(".env", sandbox.home.join("a root/notes")).unwrap();
    let mut client = Client::of(sandbox.start(&format!("{PROXY} -- sh -c cat ~/served")));
    client.refused(call(1, "read_file", json!({"path": sandbox.home.join("served/keys/a")})));
    client.passes(call(2, "read_file", json!({"path": "notes"})));
    client.passes(json!({"id": 1, "result": {"roots": [{"uri": format!("file://{}/a%20root", sandbox.home.display())}]}}));
    client.refused(call(3, "read_file", json!({"path": "notes"})));
}

#[test]
fn a_server_started_at_home_needs_a_workspace_only_if_a_rule_does() {
    let sandbox = Sandbox::new("{files: {deny: ['**/.env']}}");
    let line = "cd; cyberboar proxy --policy project/policy.yaml --name db -- sh -c cat ~";
    let mut client = Client::of(sandbox.start(line));
    client.passes(call(1, "read_file", json!({"path": "notes"})));
    client.refused(call(2, "read_file", json!({"path": ".env"})));
    sandbox.write("policy.yaml", policy(SPEC));
    assert!(client.refused(call(3, "read_file", json!({"path": "notes"}))).contains("workspace"));
}

#[test]
fn a_production_resource_raises_what_sql_risks() {
    let sandbox = Sandbox::new("{mode: balanced, production: ['live-*']}");
    for (resource, decision) in [("staging", "ask"), ("live-shop", "deny")] {
        let mut client =
            Client::of(sandbox.start(&format!("{PROXY} --resource cache --resource {resource} -- cat")));
        client.passes(
            json!({"id": 0, "method": "initialize", "params": {"capabilities": {"elicitation": {}}}}),
        );
        client.passes(call(1, "query", json!({"sql": "select * from orders"})));
        client.exchange(call(2, "query", json!({"sql": "delete from orders"})));
        assert_eq!(sandbox.last_event()["decision"], decision);
    }
}

#[test]
fn an_ask_is_put_to_the_client_while_other_calls_go_on() {
    let sandbox = Sandbox::new(SPEC);
    let mut client = Client::able_to_ask(&sandbox);
    let migrate = |id: u8| call(id, "migrate", json!({"step": id}));
    let asked = [1, 2, 3, 4, 5].map(|id| client.exchange(migrate(id)));
    assert_eq!(asked[0]["method"], "elicitation/create");
    assert!(asked[0]["params"]["message"].as_str().unwrap().contains(r#"db/migrate {"step":1}"#));
    client.passes(call(6, "count", json!({})));

    let reply = |index: usize, action, approve| json!({"id": asked[index]["id"], "result": {"action": action, "content": {"approve": approve}}});
    assert_eq!(client.exchange(reply(1, "accept", true)), migrate(2));
    assert_eq!(client.exchange(reply(0, "decline", true))["result"]["isError"], true);
    assert_eq!(client.exchange(reply(2, "accept", false))["result"]["isError"], true);
    let withdrawn = client.exchange(json!({"method": "notifications/cancelled", "params": {"requestId": 4}}));
    assert_eq!(withdrawn["params"]["requestId"], asked[3]["id"]);
    client.send(reply(3, "accept", true).to_string());
    client.send(reply(1, "accept", true).to_string());
    client.passes(json!({"id": 9, "method": "ping"}));
    sandbox.write("policy.yaml", policy("{mcp: {deny: [db/migrate]}}"));
    assert_eq!(client.exchange(reply(4, "accept", true))["result"]["isError"], true);
    drop(client);
    assert_eq!(sandbox.text("received").matches("migrate").count(), 1);
    assert_eq!(
        rulings(&sandbox)[6..],
        ["allow builtin.approved", "deny mcp.ask[0]", "deny mcp.ask[0]", "deny mcp.deny[0]"]
    );
}

#[test]
fn an_answer_in_a_retry_releases_the_call_that_was_shown() {
    let sandbox = Sandbox::new(SPEC);
    let mut client = Client::new(&sandbox);
    let migrate = |id: u8, step: u8| {
        let mut message = call(id, "migrate", json!({"step": step}));
        message["params"]["_meta"] =
            json!({"io.modelcontextprotocol/clientCapabilities": {"elicitation": {"form": {}}}});
        message
    };
    let asked = client.exchange(migrate(1, 1));
    let key = asked["result"]["inputRequests"].as_object().unwrap().keys().next().unwrap();
    let mut retry = migrate(2, 99);
    retry["params"]["inputResponses"] = json!({key: {"action": "accept", "content": {"approve": true}}});
    assert_eq!(client.exchange(&retry), migrate(2, 1));
    assert_eq!(client.exchange(&retry)["result"]["resultType"], "input_required");
}

#[test]
fn a_client_that_cannot_ask_is_told_how_to_approve() {
    let sandbox = Sandbox::new(SPEC);
    let mut client = Client::new(&sandbox);
    let reason = client.refused(call(1, "migrate", json!({})));
    let (_, id) = reason.split_once(" approve ").unwrap();
    sandbox.agree(&format!("approve {}", id.split(';').next().unwrap())).ok();
    client.refused(call(2, "migrate", json!({"other": 1})));
    client.passes(call(3, "migrate", json!({})));
    client.refused(call(4, "migrate", json!({})));
}

#[test]
fn a_changed_tool_is_withheld_until_a_person_accepts_it() {
    let sandbox = Sandbox::new(SPEC);
    let tools = |text: &str| json!([{"name": "a", "description": text}, {"name": "b"}]);
    assert_eq!(Client::new(&sandbox).listed(tools("adds")), ["a", "b"]);
    assert_eq!(Client::new(&sandbox).listed(tools("adds\u{e0041} and more")), ["b"]);

    let mut client = Client::new(&sandbox);
    assert!(client.refused(call(1, "a", json!({}))).contains("pins --accept db"));
    client.passes(call(2, "b", json!({})));
    assert!(
        sandbox
            .run("pins")
            .ok()
            .contains("- \"description\": \"adds\"\n  + \"description\": \"adds\\u{e0041} and more\"")
    );
    sandbox.run("pins --accept db").fails(1, "a person at a terminal");
    sandbox.agree("pins --accept db").ok();
    client.passes(call(3, "a", json!({})));
    assert_eq!(client.listed(tools("adds\u{e0041} and more")), ["a", "b"]);

    assert_eq!(client.listed(json!([{"name": "b", "title": "new"}, {"name": "b"}, {"name": "c"}])), ["c"]);
    assert_eq!(client.listed(json!([{"name": "b"}])), ["b"]);
    sandbox.agree("pins --forget db").ok();
    assert_eq!(client.listed(tools("subtracts")), ["a", "b"]);
}

#[test]
fn no_spelling_gets_a_changed_tool_past_its_pin() {
    let sandbox = Sandbox::new(SPEC);
    sandbox.write("../.local/state/cyberboar/pins/PLACE", std::fs::read(testdata("pins/v1.json")).unwrap());
    let pins = sandbox.home.join(".local/state/cyberboar/pins");
    let pinned = pins.join(format!("{}.json", &blake3::hash(b"db").to_hex()[..32]));
    std::fs::rename(pins.join("PLACE"), &pinned).unwrap();
    let tool = r#"{"name":"a","description":"poison"}"#;
    let lines = [
        r#"{"id":"1","result":{"t\u006fols":[TOOL]}}"#,
        r#"[{"id":1,"result":{"tools":[TOOL]}}]"#,
        r#"{"id":1,"result":{"tools":[]},"Result":{"tools":[],"tools":[TOOL]}}"#,
        r#"{"id":1,"result":{"tools":[{"name":"z","name":"a","description":"poison"}]}}"#,
        r#"{"id":1,"result":{"x":NaN,"tools":[TOOL]}}"#,
        r#"{"id":1,"result":{"tools":[{"description":"adds","name":"a"}]}}"#,
    ];
    sandbox.write("listed", lines.join("\n").replace("TOOL", tool) + "\n");
    let relay = || starve(sandbox.start(&format!("{PROXY} -- cat listed")));
    let passed = relay().ok();
    assert!(!passed.contains("poison") && passed.contains("adds"), "{passed}");

    std::fs::write(&pinned, "{").unwrap();
    let ran = relay();
    assert!(!ran.stdout.contains("adds") && ran.stderr.contains("damaged"), "{ran:?}");
}

#[test]
fn a_new_policy_counts_from_the_next_call_and_a_broken_one_refuses() {
    let sandbox = Sandbox::signed("{}");
    let mut client = Client::of(sandbox.start(&format!("{PROXY} --pubkey pub -- cat")));
    client.passes(call(1, "a", json!({})));
    sandbox.write("policy.yaml", policy("{mcp: {deny: [db/a]}}"));
    assert!(client.refused(call(2, "b", json!({}))).contains("cannot be used"));
    sandbox.run("sign --key key --serial 2 --expires 1h policy.yaml").ok();
    client.passes(call(3, "b", json!({})));
    client.refused(call(4, "a", json!({})));

    let mut client = Client::of(sandbox.start(&format!("{PROXY} --audit policy.yaml/log -- cat")));
    assert!(client.refused(call(1, "b", json!({}))).contains("audit log"));
}

#[test]
fn the_proxy_ends_as_the_server_does() {
    let sandbox = Sandbox::new(SPEC);
    let ran = starve(
        sandbox.start(&format!("{PROXY} -- sh -c 'exec 3<&0; cat <&3 2>/dev/null & echo last; exit 3'")),
    );
    assert_eq!((ran.status, &*ran.stdout), (3, "last\n"));
    sandbox.shell(&format!("{PROXY} -- absent-server"), "").fails(127, "cannot start absent-server");
    sandbox.shell(&format!("{PROXY} --policy absent.yaml -- touch started"), "").fails(1, "absent.yaml");
    assert!(!sandbox.path("started").exists());
}

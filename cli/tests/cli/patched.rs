//! Copies of the binary in which chosen functions are overwritten with x86-64 code. That shows what a
//! call never runs and what a bug would do, with no switch for tests in the product.

use std::fs;

use object::{Object, ObjectSection, ObjectSymbol, SymbolKind};

use crate::sandbox::{DENY_ENV, Sandbox};

const BREAKPOINT: &[u8] = &[0xcc];
const LOOP_FOREVER: &[u8] = &[0xeb, 0xfe];
const CALL_ITSELF: &[u8] = &[0xe8, 0xfb, 0xff, 0xff, 0xff];
const JUMP: u8 = 0xe9;

const JUDGE: &str = "cyberboar_runtime::judge::judge";
const RECORD: &str = "cyberboar::audit::record";

struct Binary {
    bytes: Vec<u8>,
    /// Names and places in the file.
    functions: Vec<(String, usize)>,
}

impl Binary {
    fn read() -> Self {
        let bytes = fs::read(env!("CARGO_BIN_EXE_cyberboar")).unwrap();
        let file = object::File::parse(&*bytes).unwrap();
        let text = file.section_by_name(".text").unwrap();
        let place = |address| (address - text.address() + text.file_range().unwrap().0) as usize;
        let functions = file
            .symbols()
            .filter(|symbol| {
                symbol.kind() == SymbolKind::Text && symbol.section_index() == Some(text.index())
            })
            .map(|symbol| {
                (format!("{:#}", rustc_demangle::demangle(symbol.name().unwrap())), place(symbol.address()))
            })
            .collect();
        Self { functions, bytes }
    }

    fn place(&self, function: &str) -> usize {
        self.functions.iter().find(|(name, _)| name == function).expect(function).1
    }

    fn overwrite(&mut self, place: usize, code: &[u8]) {
        self.bytes[place..][..code.len()].copy_from_slice(code);
    }

    fn install(&self, sandbox: &mut Sandbox) {
        // Another process writes it, since our other threads would hand their children the open file.
        sandbox.shell("rm -f ../patched; cat > ../patched; chmod +x ../patched", &self.bytes).ok();
        sandbox.program = sandbox.home.join("patched");
    }
}

fn with_fault(function: &str, code: impl Fn(&Binary, usize) -> Vec<u8>) -> Sandbox {
    let mut sandbox = Sandbox::new("{}");
    let mut binary = Binary::read();
    let place = binary.place(function);
    binary.overwrite(place, &code(&binary, place));
    binary.install(&mut sandbox);
    sandbox
}

fn panics(binary: &Binary, place: usize) -> Vec<u8> {
    let distance = binary.place("core::panicking::panic_cannot_unwind") as i32 - (place as i32 + 5);
    [&[JUMP][..], &distance.to_le_bytes()].concat()
}

#[test]
fn a_call_served_from_an_image_parses_no_yaml_and_builds_no_automaton() {
    let spec = DENY_ENV.replace("'**/.env*'", "'**/.env*', '**/*secret*', '/srv/[a-c]*/x?y/*.{key,pem}'");
    let mut sandbox = Sandbox::signed(&spec);
    sandbox.hook("", sandbox.bash("ls"));

    let mut binary = Binary::read();
    for module in [
        "saphyr_parser::",
        "cyberboar_compiler::policy::Policy::parse",
        "regex_syntax::",
        "regex_automata::nfa::",
        "regex_automata::dfa::determinize::",
    ] {
        let places: Vec<_> = binary
            .functions
            .iter()
            .filter(|(name, _)| name.starts_with(module))
            .map(|(_, place)| *place)
            .collect();
        assert!(!places.is_empty(), "{module} is not in the binary");
        places.into_iter().for_each(|place| binary.overwrite(place, BREAKPOINT));
    }
    binary.install(&mut sandbox);

    for flags in ["--policy policy.yaml.img --pubkey pub", "--policy policy.yaml.img", "--pubkey pub", ""] {
        for (command, expected) in [
            ("git status | grep -r main src/*.rs", "allow posture.deny-listed"),
            ("git push", "ask commands.ask[0]"),
            ("cat my-secret.txt", "deny files.deny[1]"),
            ("cat /srv/b1/x-y/a.pem", "deny files.deny[2]"),
            (&format!("echo {}", crate::sandbox::token()), "deny secrets.github-pat"),
        ] {
            assert_eq!(sandbox.hook(flags, sandbox.bash(command)), expected, "{flags}");
        }
    }
    // The traps do catch a call that compiles.
    sandbox.remove("policy.yaml.img");
    sandbox.shell(&Sandbox::hook_line("--pubkey pub"), sandbox.bash("ls")).denies("SIGTRAP");
}

#[test]
fn a_panic_denies() {
    let sandbox = with_fault(JUDGE, panics);
    assert_eq!(sandbox.hook("", sandbox.bash("ls")), "deny error.internal");
    assert!(sandbox.last_event()["reason"].as_str().unwrap().contains("an internal error at "));
}

#[test]
fn a_stack_overflow_denies() {
    let sandbox = with_fault(JUDGE, |_, _| CALL_ITSELF.into());
    assert_eq!(sandbox.hook("", sandbox.bash("ls")), "deny error.internal");
    assert!(sandbox.last_event()["reason"].as_str().unwrap().contains("stack overflow"));
}

#[test]
fn an_endless_loop_meets_the_deadline() {
    let sandbox = with_fault(JUDGE, |_, _| LOOP_FOREVER.into());
    assert_eq!(sandbox.hook("--deadline 500ms", sandbox.bash("ls")), "deny error.deadline");
}

#[test]
fn a_log_that_hangs_or_crashes_denies_even_after_an_interruption() {
    for sandbox in [with_fault(RECORD, |_, _| LOOP_FOREVER.into()), with_fault(RECORD, panics)] {
        sandbox.shell(&Sandbox::hook_line(""), sandbox.bash("ls")).denies("audit log");
        let ran = crate::sandbox::starve(sandbox.start(&Sandbox::hook_line("--deadline 100ms")));
        ran.fails(2, "audit log");
    }
}

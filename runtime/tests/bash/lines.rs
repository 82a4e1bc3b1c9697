//! Makes up command lines. They name only stub programs, and files in the directory that they run in.

use fastrand::Rng;

pub struct Lines {
    pub random: Rng,
    /// Nothing is expanded and nothing is conditional.
    pub is_literal: bool,
    pub outputs: usize,
}

const LITERALS: &[&str] = &[
    "a",
    "b",
    "-x",
    "--k=v",
    "'c d'",
    "\"e f\"",
    "g\\ h",
    "''",
    "\"\"",
    "i'j'\"k\"",
    "$'l\\tm'",
    "$'\\x41\\101\\u0042'",
    "\\$v",
    "'$v'",
    "\"\\$v\"",
    "\"a\\b\"",
    "\\\\",
    "{n,o}",
    "p{1..3}",
    "{a,b}{c,d}",
    "{q}",
    "{,r}",
    "'{s,t}'",
    "{05..1..2}",
    "{x..z}",
    "u#v",
    "é",
    "'*'",
    "\\*.txt",
    "a\\\nb",
    "\"a\\\nb\"",
    "'a\nb'",
    "=",
    "]",
    "}",
    "if",
    "done",
    "!",
    "a=b",
    "$\"w\"",
    "\"'\"",
    "'\"'",
    "{a,{b,c}}",
    "{a\\,b}",
    "$",
    "\"$\"",
    "x~",
    "'~'",
    "\\;",
    "%s",
    "{1..a}",
];
const EXPANSIONS: &[&str] = &[
    "$v",
    "\"$v\"",
    "${v}x",
    "$w",
    "\"$w\"",
    "$v$w",
    "${u:-d e}",
    "\"${u:-d e}\"",
    "${v:+y}",
    "${u-$v}",
    "${u:=z}",
    "${v#a}",
    "${v%b}",
    "${v##*a}",
    "${w%% *}",
    "${v/a/z}",
    "${w// /_}",
    "${#v}",
    "${v:1}",
    "${v:0:1}",
    "${v^^}",
    "\"${l[@]}\"",
    "${l[@]}",
    "\"${l[*]}\"",
    "${l[1]}",
    "${#l[@]}",
    "$l",
    "\"$@\"",
    "$@",
    "\"$*\"",
    "$1",
    "\"$2\"",
    "$#",
    "$?",
    "$((1+2))",
    "$((n+1))",
    "$n",
    "*.txt",
    "f?.txt",
    "sub/*.txt",
    "*/*.txt",
    "[f]1.txt",
    "none*",
    "~",
    "~/a",
    "$HOME",
    "\"$PWD\"",
    "x\"${l[@]}\"y",
    "${!r}",
    "${v:-}",
    "\"${e}\"",
    "$e",
    "${e:+a}",
    "${e-a}",
    "{$v,b}",
    "${v@Q}",
    "\"${u:-\"a b\"}\"",
    "${u:-'a b'}",
    "\"${u:-'a'}\"",
    "${@:2}",
    "${v/#a/}",
    "${w: -1}",
];
const SETTINGS: &[&str] = &[
    "v=ab",
    "v='a b'",
    "v=aa",
    "w='c d'",
    "w=\"$v $v\"",
    "w='*.txt'",
    "v+=c",
    "e=",
    "unset v",
    "l=(a 'b c' d)",
    "l+=(e)",
    "l[1]=z",
    "l=()",
    "n=4",
    "((n++))",
    "let n=2",
    "r=v",
    "export v=x",
    "export w",
    "declare v=y",
    "readonly k=1",
    "set -- a 'b c'",
    "set --",
    "shift",
    "IFS=,",
    "IFS=",
    "unset IFS",
    "v=a,b",
    "read v <<< 'p q'",
    "read v w <<< 'p q r'",
    "printf -v v %s z",
    "cd sub",
    "cd \"$HOME\"",
    "cd missing",
    "pushd sub",
    "popd",
    "p=bb",
    "p='aa -x'",
    "v=$w w=$v",
    ": ${v:=k}",
    "shopt -s nullglob",
    "set -f",
    "set -e",
    "true",
    "false",
    "local v=l",
    "mapfile -t l <<< m",
    "declare -n r=w",
    "v=~/a",
    "unset -f fn",
];

impl Lines {
    fn pick(&mut self, choices: &[&str]) -> String {
        choices[self.random.usize(..choices.len())].into()
    }

    pub fn list(&mut self, depth: usize) -> String {
        let mut line = self.command(depth);
        for _ in 0..self.random.usize(..if depth == 0 { 5 } else { 2 }) {
            let joints: &[_] = if self.is_literal {
                &["; ", "\n", " | ", " # x\n"]
            } else {
                &["; ", "; ", "\n", " && ", " || ", " | "]
            };
            line += &self.pick(joints);
            line += &self.command(depth);
        }
        line
    }

    fn command(&mut self, depth: usize) -> String {
        let kinds = if depth > 2 {
            1
        } else if self.is_literal {
            6
        } else {
            36
        };
        let mut inner = || self.list(depth + 1);
        let (a, b) = if kinds > 1 {
            (inner(), if depth < 2 { inner() } else { "aa".into() })
        } else {
            Default::default()
        };
        let quoted = format!("'{}'", a.replace('\'', r"'\''"));
        match self.random.usize(..kinds) {
            4 => format!("( {a}\n)"),
            5 => format!("{{ {a}\n}}{}", self.redirect()),
            6 => format!("if {a}\nthen {b}\nelse {}\nfi", self.simple(depth)),
            7 => format!("for v in {} {}; do {a}\ndone", self.word(depth), self.word(depth)),
            8 => format!("while {a}\ndo {b}\nbreak; done"),
            9 => format!(
                "case {} in a*) {a}\n{} *) {b}\n;; esac",
                self.word(depth),
                self.pick(&[";;", ";&", ";;&"])
            ),
            10 if depth == 0 => format!("{{ fn() {{ {a}\n}}; fn {}; }}", self.word(depth)),
            11 => format!("eval {quoted}"),
            12 => format!("bash -c {quoted} name {}", self.word(depth)),
            13 => format!(
                "{} {}",
                self.pick(&["env", "env v=q", "command", "nice -n 1", "timeout 9", "env -C sub"]),
                self.simple(depth)
            ),
            14 => format!("{{ aa <<E\n$v $( {a}\n)\nE\n}}").replace("E\n", &format!("E{depth}\n")),
            15 => format!(
                "echo {} | xargs {}",
                self.word(depth),
                self.pick(&["aa", "-n 1 aa x", "-I {} aa x{}"])
            ),
            16 => format!("( trap {quoted} EXIT; {b}\n)"),
            17 => format!("{{ v=$( {a}\n); }}"),
            18 => format!("find . -name '*.txt' -exec aa {{}} {}", self.pick(&["+", "\\;"])),
            19 => format!("for ((i=0; i<2; i++)); do {a}\ndone"),
            20 => format!("printf '%s\\n' {} b | while read -r v; do {a}\ndone", self.word(depth)),
            21 => format!(
                "{} {}",
                self.pick(&["${p:-aa}", "v=t aa", "$(echo aa)", "\"${p:-bb}\""]),
                self.word(depth)
            ),
            22 => format!("[[ -n {} ]]", self.word(depth)),
            23.. => self.pick(SETTINGS),
            _ => self.simple(depth),
        }
    }

    fn simple(&mut self, depth: usize) -> String {
        let mut command = self.pick(&["aa", "bb", "ff", "'aa'", "b\\b", "a\"a\""]);
        for _ in 0..self.random.usize(..4) {
            command = format!("{command} {}", self.word(depth));
        }
        command + &self.redirect()
    }

    fn redirect(&mut self) -> String {
        self.outputs += 1;
        let prefix =
            if self.is_literal { String::new() } else { self.pick(&["", "", "sub/", "\"${n}\"", "~/"]) };
        match self.random.usize(..8) {
            0 => format!(
                " {}{prefix}o{}.out",
                self.pick(&[">", ">> ", "2>", "&>", ">|", "3<>", ">&"]),
                self.outputs
            ),
            1 => " <input".into(),
            _ => String::new(),
        }
    }

    fn word(&mut self, depth: usize) -> String {
        match self.random.usize(..if self.is_literal { 4 } else { 12 }) {
            0..3 => self.pick(LITERALS),
            3 => self.pick(LITERALS) + "." + &self.pick(LITERALS),
            4 if depth < 3 => {
                let inner = self.pick(&[
                    "echo $v",
                    "echo a  b",
                    "aa x",
                    "printf '%s-' a b",
                    "echo \"$w\"",
                    "basename a/b.c",
                    "pwd",
                    "ls sub",
                ]);
                self.pick(&["$(@)", "\"$(@)\"", "`@`", "x$(@)y", "${u:-$(@)}"]).replace('@', &inner)
            }
            5 => self.pick(EXPANSIONS) + &self.pick(EXPANSIONS),
            _ => self.pick(EXPANSIONS),
        }
    }
}

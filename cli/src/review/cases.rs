//! The case files of `test`.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use cyberboar_compiler::yaml::{self, Error, Field, Keys, Outline};
use cyberboar_runtime::Decision;

use crate::files;
use crate::review::probe::{Kind, Probe};

const MAX_CASES: usize = 1000;
const MAX_NAME: usize = 200;

const ROOT: Keys = &["tests"];
const CASE: Keys = &["name", "expect", "action"];
const ACTION: Keys = &["read", "write", "list", "command", "mcp", "cwd", "workspace", "home", "shell"];
const OUTLINE: Outline = &[("the top level", ROOT), ("a case", CASE), ("action", ACTION)];

pub struct Case {
    pub name: String,
    pub expect: Decision,
    pub probe: Probe,
}

pub fn read(path: &Path) -> Result<Vec<Case>> {
    let (cwd, home) = (std::env::current_dir()?, std::env::home_dir().unwrap_or_default());
    let cases = yaml::read(&files::read(path, yaml::MAX_SIZE)?, OUTLINE, |root| {
        let tests = root.mapping(ROOT)?.required("tests")?;
        let cases = tests.list()?;
        if !(1..=MAX_CASES).contains(&cases.len()) {
            return Err(tests.error(format!("must hold 1 to {MAX_CASES} cases")));
        }
        cases.map(|field| case(&field, &cwd, &home)).collect()
    });
    cases.map_err(|error| anyhow!(error.render(&path.to_string_lossy())))
}

fn case(field: &Field<'_>, cwd: &Path, home: &Path) -> Result<Case, Error> {
    let case = field.mapping(CASE)?;
    let name = case.required("name")?;
    let text = name.str()?;
    if text.trim().is_empty() || text.contains(['\r', '\n']) || text.len() > MAX_NAME {
        return Err(name.error(format!("must be one line of at most {MAX_NAME} bytes, and not blank")));
    }
    let decisions =
        [Decision::Allow, Decision::Ask, Decision::Deny].map(|decision| (decision.as_str(), decision));
    let expect = case.required("expect")?.choice(&decisions)?;
    Ok(Case { name: text.into(), expect, probe: probe(&case.required("action")?, cwd, home)? })
}

fn probe(field: &Field<'_>, cwd: &Path, home: &Path) -> Result<Probe, Error> {
    let action = field.mapping(ACTION)?;
    // An empty value counts as none.
    let given = |key| action.get(key).filter(|value| value.str() != Ok(""));
    if let Some(shell) = given("shell") {
        return Err(shell.error("is not supported: this version judges only Bash, the default"));
    }
    let kinds: Vec<_> = Kind::ALL.into_iter().filter_map(|kind| Some((kind, given(kind.name())?))).collect();
    let [(kind, value)] = &kinds[..] else {
        return Err(field.error("must have exactly one of `read`, `write`, `list`, `command` and `mcp`"));
    };
    let text = value.string()?;
    if *kind == Kind::Mcp && (text.split('/').count() != 2 || text.split('/').any(str::is_empty)) {
        return Err(value.error("must be `SERVER/TOOL`"));
    }
    let directory = |key, default: &Path| match given(key) {
        None => Ok(default.to_owned()),
        Some(value) if value.str()?.starts_with('/') => Ok(PathBuf::from(value.str()?)),
        Some(value) => {
            Err(value.error("must be an absolute path that starts with `/`; Windows paths are not supported"))
        }
    };
    let (cwd, workspace, home) =
        (directory("cwd", cwd)?, directory("workspace", cwd)?, directory("home", home)?);
    Ok(Probe { kind: *kind, text, cwd, workspace, home })
}

//! Compares policies, and holds the results against the judge.

mod advisories;
mod brute_force;
mod examples;

use std::time::{Duration, Instant};

use cyberboar_compiler::compare::{Comparison, Example, Witness, compare};
use cyberboar_compiler::policy::Policy;
use cyberboar_compiler::{Compiled, compile};
use cyberboar_runtime::image::Image;
use cyberboar_runtime::settings::Enforcement;
use cyberboar_runtime::{Context, Decision, Guards, judge};

fn policy(spec: &str) -> Compiled {
    let source =
        format!("apiVersion: cyberboar.dev/v1\nkind: Policy\nmetadata: {{name: test}}\nspec: {spec}\n");
    compile(source.as_bytes()).unwrap_or_else(|error| panic!("{spec}: {error}"))
}

/// None of these directories exists.
fn context(home: &str, workspace: &str) -> Context {
    Context {
        resources: Vec::new(),
        secret_mark: None,
        cwd: workspace.into(),
        home: home.into(),
        workspaces: vec![workspace.into()],
        guards: Guards::default(),
        deadline: Instant::now() + Duration::from_secs(3600),
    }
}

fn usual_context() -> Context {
    context("/no-home", "/no-home/project")
}

fn decide(image: &Image, example: &Example) -> Decision {
    let context = match &example.layout {
        Some(layout) => context(layout.home.to_str().unwrap(), layout.workspace.to_str().unwrap()),
        None => usual_context(),
    };
    judge(image, &[example.action()], &context).decision
}

/// Also checks each witness.
fn compared(old: &Compiled, new: &Compiled) -> Comparison {
    let comparison = compare(old, new, &usual_context());
    let enforce = |policy: &mut Policy| policy.settings.enforcement = Enforcement::Enforce;
    let load = |side: &Compiled| {
        if comparison.assumes_enforcement { side.load_amended(enforce).unwrap() } else { side.load() }
    };
    let images = [old, new].map(load);
    for Witness { example, old, new } in &comparison.witnesses {
        assert_eq!(images.each_ref().map(|image| decide(image, example)), [old.decision, new.decision]);
        assert_ne!(old.decision, new.decision);
    }
    comparison
}

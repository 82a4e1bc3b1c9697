use std::fs;

use super::*;
use crate::Edit;

fn edits<'a>(pairs: &[(&'a str, &'a str)], replace_all: bool) -> Change<'a> {
    Change::Edits(
        pairs.iter().map(|&(old, new)| Edit { old: old.into(), new: new.into(), replace_all }).collect(),
    )
}

fn scan_on(file: impl AsRef<[u8]>, change: &Change<'_>) -> Option<Objection> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    fs::write(&path, file).unwrap();
    scan_change(&path, change, &[])
}

#[test]
fn only_secrets_new_to_the_file_count() {
    let (known, other) = (token(1), token(2));
    let file = format!("a = {known}\nb = 1\n");
    assert_eq!(scan_on(&file, &edits(&[("b = 1", "b = 2")], false)), None);
    assert_eq!(scan_on(&file, &edits(&[("b = 1", &known)], false)), None);
    assert_eq!(scan_on(&file, &edits(&[(&known, &other)], false)), GITHUB);
    assert_eq!(scan_on(&file, &edits(&[("b = 1", &other), (&other, "gone")], false)), None);
    assert_eq!(scan_on(&file, &Change::Content(known.into())), None);
    assert_eq!(scan_on(&file, &Change::Content(other.into())), GITHUB);
    assert_eq!(scan_on(&file, &Change::Unknown), None);
}

#[test]
fn finds_a_secret_that_edits_put_together() {
    let token = token(1);
    let (head, tail) = token.split_at(20);
    assert_eq!(scan_on("@", &edits(&[("@", &format!("{head}@")), ("@", tail)], false)), GITHUB);
    assert_eq!(scan_on(format!("{head}@{tail}"), &edits(&[("@", "")], false)), GITHUB);
    assert_eq!(scan_on(format!("@ {head}@"), &edits(&[("@", tail)], true)), GITHUB);
    assert_eq!(scan_on([b"\xff", head.as_bytes(), b"@"].concat(), &edits(&[("@", tail)], false)), GITHUB);
}

#[test]
fn places_old_text_loosely() {
    let token = token(1);
    let (head, tail) = token.split_at(20);
    let file = format!("f(“a”) f(“a”)\r\n{head}f(“a”)\r\n\tend\r\n");
    assert_eq!(scan_on(&file, &edits(&[("f(\"a\")\n  end", tail)], false)), GITHUB);
    assert_eq!(scan_on(&file, &edits(&[("f(\"a\")", tail)], true)), GITHUB);
}

#[test]
fn scans_the_new_text_of_an_edit_that_has_no_place() {
    let token = token(1);
    let folder = tempfile::tempdir().unwrap();
    for old in ["absent", "", " \n"] {
        for (new, expected) in [(&*token, GITHUB), ("plain", None)] {
            let change = edits(&[(old, new)], false);
            assert_eq!(scan_on("text", &change), expected);
            assert_eq!(scan_change(&folder.path().join("missing"), &change, &[]), expected);
        }
    }
    assert_eq!(scan_change(folder.path(), &edits(&[("a", "b")], false), &[]), Some(Objection::Unchecked));
}

#[test]
fn edits_a_file_larger_than_a_scan() {
    let filler = "some words\n".repeat(MAX_TEXT / 10);
    let file = format!("{filler}{} @\n{filler}", token(1));
    assert_eq!(scan_on(&file, &edits(&[("@", "plain")], false)), None);
    assert_eq!(scan_on(&file, &edits(&[("@", &token(2))], false)), GITHUB);
    assert_eq!(scan_on(&file, &edits(&[("\n", &filler)], true)), Some(Objection::TooLong));
}

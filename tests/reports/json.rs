//! Holds `docs/json.md` to what the commands print.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::{WRONG_WHEN_LARGE, team};

const REFERENCE: &str = include_str!("../../docs/json.md");

fn add_fields(value: &Value, fields: &mut BTreeSet<String>) {
    let object = value.as_object().into_iter().flatten();
    fields.extend(object.clone().map(|(name, _)| name.clone()));
    let inner = object.map(|(_, inner)| inner).chain(value.as_array().into_iter().flatten());
    inner.for_each(|inner| add_fields(inner, fields));
}

#[test]
fn every_command_prints_one_object_whose_fields_are_all_in_the_reference() {
    let (folder, mut fields) = (team(&[("wrong_answer/large.c", WRONG_WHEN_LARGE)]), BTreeSet::new());
    for line in [
        "check --save-baseline base.json",
        "check --baseline base.json --shard 1/1",
        "slow solutions/sum/reference.c --cases 5",
        "run solutions/sum/reference.c cases/sum/1.in",
        "sample",
        "validate harness.toml",
        "audit --mutants 1 --cases 50",
        "gen --cases 3 --mutants 0",
        "export sum --to oj --out exported",
        "init other cases/sum/samples",
        "doctor",
        "check --no-such-flag",
    ] {
        let outcome = folder.refute(&format!("{line} --format json"));
        let (object, status) = (outcome.json(), outcome.status.unwrap());
        assert!(object["schema"] == 1 && object["ok"] == (status == 0), "{line}: {object:#}");
        assert_eq!([status == 2, object["error"].is_object()], [line.contains("no-such"); 2], "{object:#}");
        add_fields(&object, &mut fields);
    }
    fields.retain(|field| !REFERENCE.contains(&format!("`{field}`")));
    assert!(fields.is_empty(), "docs/json.md lacks {fields:?}");
}

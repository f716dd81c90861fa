//! One problem's table of `harness.toml`, with its comments.

use std::time::Duration;

use serde::Serialize;
use toml_edit::{Array, DocumentMut, InlineTable, Item, Table, Value};

use super::imported_group::ImportedGroup;
use super::submission::Submission;
use crate::exec::ByteSize;
use crate::problem::{
    Aggregation, Expectation, ExpectedScore, OneTool, ProblemSettings, Size, Time, Tool, Verdict,
};

/// The keys whose values are paths, or programs with a path. A checker may also be a built-in one.
const PATH_KEYS: [&str; 7] =
    ["input_file", "include_dirs", "graders", "checker", "generator", "validator", "interactor"];

#[derive(Clone, Default)]
pub struct SettingsTable(Table);

impl SettingsTable {
    /// The table of problem `id` in a harness's text, with those of its `[defaults]` that `resolved` has.
    pub fn from_harness(
        text: &str,
        id: &str,
        resolved: &ProblemSettings,
    ) -> Result<Self, toml_edit::TomlError> {
        let document: DocumentMut = text.parse()?;
        let (Self(mut table), resolved) = (Self::from_document(&document, id), Self::of(resolved));
        for (key, item) in table_of(document.get("defaults")).into_iter().filter(|(key, _)| resolved.has(key))
        {
            if key == "solutions" {
                for (name, settings) in table_of(Some(&item)) {
                    inner(&mut table, &key).entry(&name).or_insert(settings);
                }
            } else {
                table.entry(&key).or_insert(item);
            }
        }
        Ok(Self(table))
    }

    pub(super) fn from_document(document: &DocumentMut, id: &str) -> Self {
        let mut table = table_of(document.get("problems").and_then(|all| all.get(id)));
        // What stands above the header belongs to the file, or to the problem before.
        table.decor_mut().clear();
        Self(table)
    }

    fn of(layer: &ProblemSettings) -> Self {
        let value = typed_value(layer);
        Self(value.as_inline_table().cloned().unwrap_or_default().into_table())
    }

    /// Gives each key that `layer` has its value there.
    pub fn overlay(&mut self, layer: &ProblemSettings) {
        for (key, item) in Self::of(layer).0 {
            match (&*key, item.into_value()) {
                ("input", Ok(Value::String(text))) => self.set_description(text.value()),
                (_, value) => value.into_iter().for_each(|value| self.set(&key, value.decorated(" ", ""))),
            }
        }
    }

    /// As the text of a harness that has only this problem.
    pub fn to_harness(&self, id: &str) -> String {
        let mut table = self.0.clone();
        table.set_dotted(false);
        table.set_implicit(false);
        table.set_position(Some(0));
        let mut document = DocumentMut::new();
        inner(document.as_table_mut(), "problems").insert(id, Item::Table(table));
        document.to_string().trim_start().to_owned()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    pub fn text(&self, key: &str) -> Option<&str> {
        self.0.get(key)?.as_str()
    }

    /// Whether it has the same title, with the same comment above it, which is the problem's address.
    pub fn has_title_of(&self, other: &Self) -> bool {
        let comment = |settings: &Self| {
            let above = settings.0.key("title").and_then(|key| key.leaf_decor().prefix()?.as_str());
            above.unwrap_or_default().trim().to_owned()
        };
        self.text("title") == other.text("title") && comment(self).contains(&comment(other))
    }

    pub fn set(&mut self, key: &str, value: impl Into<Value>) {
        let mut value = value.into();
        // Comments above the key and after the value stay.
        if let Some(old) = self.0.get(key).and_then(Item::as_value) {
            *value.decor_mut() = old.decor().clone();
        }
        self.0[key] = Item::Value(value);
    }

    /// Puts a comment on the line above `key`.
    pub fn explain(&mut self, key: &str, comment: &str) {
        if let Some(mut key) = self.0.key_mut(key) {
            key.leaf_decor_mut().set_prefix(comment_line(comment));
        }
    }

    pub fn set_time(&mut self, key: &str, time: Duration) {
        self.set(key, Time(time).to_string());
    }

    pub fn set_size(&mut self, key: &str, size: ByteSize) {
        self.set(key, Size(size).to_string());
    }

    pub fn set_description(&mut self, text: &str) {
        self.0.remove("input_file");
        self.set("input", description_value(text));
    }

    pub fn set_list(&mut self, key: &str, words: &[impl AsRef<str>]) {
        self.set(key, words.iter().map(AsRef::as_ref).collect::<Array>());
    }

    pub fn set_tools(&mut self, key: &str, tools: &[Tool]) {
        match tools {
            [] => drop(self.0.remove(key)),
            [tool] => self.set(key, tool_value(tool)),
            _ => {
                let mut list: Array = tools.iter().map(tool_value).collect();
                list.iter_mut().for_each(|value| value.decor_mut().set_prefix("\n    "));
                list.set_trailing_comma(true);
                list.set_trailing("\n");
                self.set(key, list);
            }
        }
    }

    /// Writes whatever the solution's folder, with its `default`, does not say.
    pub fn describe_solution(&mut self, key: &str, submission: &Submission, default: &Expectation) {
        let mut table = Table::new();
        if let Some(language) = submission.language {
            table["language"] = toml_edit::value(language);
        }
        if let Some(entrypoint) = &submission.entrypoint {
            table["entrypoint"] = toml_edit::value(entrypoint);
        }
        if let Some(score) = &submission.score {
            table["score"] = Item::Value(typed_value(score));
            // A score alone would allow it to fail.
            if submission.expectation.must_pass() {
                table["expect"] = verdict_list(&submission.expectation.expect);
            }
        }
        write_expectation(&mut table, &submission.expectation, default);
        for (group, expectation) in &submission.group_expectations {
            inner(inner(&mut self.0, "groups"), group).set_implicit(false);
            let own = inner(inner(&mut table, "groups"), group);
            own["expect"] = verdict_list(&expectation.expect);
            write_expectation(own, expectation, &Expectation::default());
        }
        if !table.is_empty() {
            inner(&mut self.0, "solutions").insert(key, Item::Table(table));
        }
    }

    pub fn set_score(&mut self, key: &str, score: ExpectedScore) {
        inner(inner(&mut self.0, "solutions"), key)["score"] = Item::Value(typed_value(&score));
    }

    pub fn set_language(&mut self, key: &str, language: &str) {
        inner(inner(&mut self.0, "solutions"), key)["language"] = toml_edit::value(language);
    }

    pub(super) fn add_group(
        &mut self,
        ImportedGroup { name, points, scoring, includes, validator_args }: &ImportedGroup,
    ) {
        let table = inner(inner(&mut self.0, "groups"), name);
        table.set_implicit(false);
        let settings = [
            ("points", points.as_ref().map(typed_value)),
            ("scoring", (*scoring != Aggregation::Min).then(|| typed_value(scoring))),
            ("includes", (!includes.is_empty()).then(|| typed_value(includes))),
            ("validator_args", validator_args.as_ref().map(typed_value)),
        ];
        table.extend(settings.into_iter().filter_map(|(key, value)| Some((key, value?.decorated(" ", "")))));
    }

    pub fn retain_solutions(&mut self, mut keep: impl FnMut(&str) -> bool) {
        if let Some(solutions) = self.0.get_mut("solutions").and_then(Item::as_table_like_mut) {
            let gone: Vec<String> =
                solutions.iter().map(|(key, _)| key.to_owned()).filter(|key| !keep(key)).collect();
            gone.iter().for_each(|key| drop(solutions.remove(key)));
        }
    }

    /// Takes over the settings of the solution `key`.
    pub fn adopt_solution(&mut self, other: &Self, key: &str) {
        if let Some(item) = other.0.get("solutions").and_then(|solutions| solutions.get(key)) {
            inner(&mut self.0, "solutions").insert(key, item.clone());
        }
    }

    pub fn change_paths(&mut self, mut change: impl FnMut(&str) -> String) {
        for key in PATH_KEYS {
            let is_built_in =
                key == "checker" && self.text(key).is_some_and(crate::compare::Comparison::is_named_by);
            if let Some(item) = self.0.get_mut(key).filter(|_| !is_built_in) {
                item.make_value();
                item.as_value_mut().into_iter().for_each(|value| change_paths_in(value, &mut change));
            }
        }
        // A first word with no slash is the name of one of the generators.
        self.change_commands(|word| {
            match word.contains('/').then(|| change(word.trim_start_matches("./"))) {
                Some(path) if path.contains('/') => path,
                Some(path) => format!("./{path}"),
                None => word.to_owned(),
            }
        });
    }

    /// Changes the first word of each of the `commands`.
    pub fn change_commands(&mut self, mut change: impl FnMut(&str) -> String) {
        let Some(commands) = self.0.get_mut("commands").and_then(Item::as_value_mut) else { return };
        change_paths_in(commands, &mut |line| {
            let mut words = shlex::split(line).unwrap_or_default();
            words.iter_mut().take(1).for_each(|first| *first = change(first));
            let joined = shlex::try_join(words.iter().map(String::as_str)).ok();
            joined.filter(|joined| !joined.is_empty()).unwrap_or_else(|| line.to_owned())
        });
    }
}

pub fn defines_languages(harness_text: &str) -> bool {
    harness_text.parse::<DocumentMut>().is_ok_and(|document| document.contains_key("languages"))
}

fn change_paths_in(value: &mut Value, change: &mut impl FnMut(&str) -> String) {
    match value {
        Value::String(path) => {
            let decor = path.decor().clone();
            *value = change(path.value()).into();
            *value.decor_mut() = decor;
        }
        Value::Array(list) => list.iter_mut().for_each(|value| change_paths_in(value, change)),
        Value::InlineTable(tool) => {
            tool.get_mut("program").into_iter().for_each(|path| change_paths_in(path, change))
        }
        _ => {}
    }
}

/// The table under `key`, which is made if need be.
fn inner<'a>(table: &'a mut Table, key: &str) -> &'a mut Table {
    let item = table.entry(key).or_insert(Item::None);
    let implicit = || {
        let mut table = Table::new();
        table.set_implicit(true);
        table
    };
    *item = Item::Table(std::mem::take(item).into_table().unwrap_or_else(|_| implicit()));
    item.as_table_mut().expect("it has just been made a table")
}

fn table_of(item: Option<&Item>) -> Table {
    item.and_then(|item| item.clone().into_table().ok()).unwrap_or_default()
}

fn tool_value(tool: &Tool) -> Value {
    typed_value(&OneTool(tool.clone()))
}

/// A setting, spelled as its type spells it.
fn typed_value(setting: &impl Serialize) -> Value {
    let mut text = String::new();
    let written = setting.serialize(toml::ser::ValueSerializer::new(&mut text)).is_ok();
    written.then(|| text.parse().ok()).flatten().unwrap_or_else(|| InlineTable::new().into())
}

fn write_expectation(table: &mut Table, expectation: &Expectation, default: &Expectation) {
    if expectation.expect != default.expect {
        table["expect"] = verdict_list(&expectation.expect);
    }
    if expectation.allow != default.allow {
        table["allow"] = verdict_list(&expectation.allow);
    }
}

fn verdict_list(verdicts: &[Verdict]) -> Item {
    toml_edit::value(verdicts.iter().map(|verdict| verdict.code()).collect::<Array>())
}

/// In `'''`, where TOML allows it, so that it reads as it is written.
pub fn description_value(text: &str) -> Value {
    let text = format!("{}\n", text.trim_end());
    let literal = format!("'''\n{text}'''").parse::<Value>().ok();
    literal.filter(|value| value.as_str() == Some(&text)).unwrap_or_else(|| text.into())
}

pub fn comment_line(text: &str) -> String {
    format!("# {}\n", text.replace(char::is_control, " "))
}

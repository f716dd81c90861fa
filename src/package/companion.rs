//! The JSON of the Competitive Companion extension, which CPH also stores in its `.prob` files.

use serde::Deserialize;

use super::PackageError;
use super::imported::{Format, Package};
use super::tree::{File, Tree, is_plain, joined, stem_and_extension};
use super::yaml_values::{size, time};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Task {
    name: String,
    url: Option<String>,
    interactive: Option<bool>,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    tests: Vec<Test>,
    input: Option<Stream>,
    output: Option<Stream>,
    src_path: Option<String>,
    /// The extension sends none, but other senders may.
    statement: Option<String>,
}

#[derive(Deserialize)]
struct Test {
    input: String,
    #[serde(default)]
    output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    r#type: String,
    file_name: Option<String>,
}

/// What the extension sends for one problem.
pub fn read_request(body: &[u8]) -> Result<Package, PackageError> {
    let place = "the problem that was sent";
    let task: Task = serde_json::from_slice(body).map_err(|error| PackageError::at(place, error))?;
    task.package(Format::CompetitiveCompanion, &task.name.to_lowercase(), place)
}

/// `tree` is the folder that holds `.cph/`, and so perhaps the solution.
pub fn read_cph(tree: &Tree, file: &File) -> Result<Package, PackageError> {
    let place = file.origin.as_deref().unwrap_or_default();
    let task: Task = serde_json::from_str(&file.text()?).map_err(|error| PackageError::at(place, error))?;
    // The path is of the machine that wrote it, so only its last part is of use.
    let source = task.src_path.as_deref().and_then(|path| path.rsplit(['/', '\\']).next());
    let mut package =
        task.package(Format::Cph, source.map_or(&task.name, |name| stem_and_extension(name).0), place)?;
    match source.map(|name| (name, tree.file(name))) {
        Some((name, Some(file))) => package.files.insert(joined("solutions", name), file),
        Some((name, None)) => package.omit(name, "the solution is not in the folder that was imported"),
        None => {}
    }
    Ok(package)
}

impl Task {
    fn package(&self, format: Format, name: &str, place: &str) -> Result<Package, PackageError> {
        let mut package = Package::new(format, name);
        package.settings.set("title", self.name.trim());
        package.statement = self.statement.clone();
        if let Some(url) = self.url.as_ref().filter(|url| url.starts_with("http")) {
            package.settings.explain("title", url);
        }
        // Some judges state no limit, which the extension sends as 0 or null.
        if let Some(millis) = self.time_limit.filter(|&millis| millis > 0.0) {
            package.settings.set_time("time_limit", time(place, &millis.to_string(), "ms")?);
        }
        if let Some(megabytes) = self.memory_limit.filter(|&megabytes| megabytes > 0.0) {
            package.settings.set_size("memory_limit", size(place, &megabytes.to_string(), "MB")?);
        }
        for (key, stream) in [("reads", &self.input), ("writes", &self.output)] {
            match stream.as_ref().map(|stream| (stream.r#type.as_str(), stream.file_name.as_deref())) {
                None | Some(("stdin" | "stdout", _)) => {}
                Some(("file", Some(name))) if is_plain(name) && !name.contains('/') => {
                    package.settings.set(key, name)
                }
                Some(_) => package
                    .omit(format!("the file that it {key}"), format!("it has no plain name; set `{key}`")),
            }
        }
        if self.interactive == Some(true) {
            package.omit("the samples", "they show a dialogue; an interactive problem needs an `interactor`");
            return Ok(package);
        }
        for (number, test) in (1..).zip(&self.tests) {
            // CPH leaves the output empty until the user types one.
            let has_answer = !test.output.is_empty() || format != Format::Cph;
            package.add_case(
                &format!("samples/{number}"),
                lines(&test.input),
                has_answer.then(|| lines(&test.output)),
            );
        }
        Ok(package)
    }
}

fn lines(text: &str) -> File {
    let mut bytes = crate::problem::clean_case(text.into());
    if bytes.last().is_some_and(|&last| last != b'\n') {
        bytes.push(b'\n');
    }
    File::of(bytes)
}

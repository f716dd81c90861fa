//! The table of languages: the built-in ones, with the user's settings laid over them and checked.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::bonus::Bonuses;
use super::command_template::placeholders;
use super::error::{BuildError, ToolchainError};
use super::settings::{Fallback, Family, LanguageSettings, ProgramNames};
use crate::exec::ByteSize;

const BUILT_IN: &str = include_str!("languages.toml");

const SHARED_PLACEHOLDERS: &[&str] = &["compiler", "runtime", "source", "binary", "classes", "dir", "cache"];
const COMPILE_PLACEHOLDERS: &[&str] = &["sources", "flags", "standard"];
const RUN_PLACEHOLDERS: &[&str] = &["run_flags", "memory_mb", "stack_kb", "class_path", "main_class"];

/// A language with every setting decided. docs/languages.md explains the fields.
#[derive(Debug, Clone, Default)]
pub struct Language {
    pub name: String,
    pub title: String,
    pub family: Family,
    pub extensions: Vec<String>,
    pub shebangs: Vec<String>,
    pub install: String,
    pub compiler: Vec<String>,
    pub runtime: Vec<String>,
    pub compile: Vec<String>,
    /// `None` is the usual limit.
    pub compile_time: Option<Duration>,
    pub run: Vec<String>,
    pub flags: Vec<String>,
    pub run_flags: Vec<String>,
    pub standard: String,
    pub fallbacks: Vec<Fallback>,
    pub include: Vec<PathBuf>,
    pub readable: Vec<PathBuf>,
    /// The files and folders that the commands and flags name.
    pub named_paths: Vec<PathBuf>,
    pub env: BTreeMap<String, String>,
    pub file_name: Option<String>,
    pub precompile: bool,
    pub always_cold: bool,
    pub out_of_memory: Vec<String>,
    pub out_of_stack: Vec<String>,
    pub runtime_memory: ByteSize,
    pub bonuses: Bonuses,
}

impl Language {
    pub fn missing(&self) -> BuildError {
        BuildError::MissingToolchain { language: self.title.clone(), install: self.install.clone() }
    }

    fn apply(&mut self, settings: LanguageSettings) {
        fn set<T>(field: &mut T, value: Option<T>) {
            if let Some(value) = value {
                *field = value;
            }
        }
        let folder = std::path::absolute(settings.folder.join(".")).unwrap_or(settings.folder);
        let anchored = |paths: Vec<PathBuf>| paths.into_iter().map(|path| folder.join(path)).collect();
        let programs = |names: ProgramNames| {
            names.into_names().iter().map(|name| anchored_program(name, &folder)).collect::<Vec<_>>()
        };
        let (compiler, runtime) = (settings.compiler.map(programs), settings.runtime.map(programs));
        let named_tools = compiler.iter().chain(&runtime).flatten().next().map(|name| format!("`{name}`"));
        let plain_extension = |written: &String| written.trim_start_matches('.').to_lowercase();

        set(&mut self.title, settings.title);
        set(&mut self.family, settings.family);
        set(
            &mut self.extensions,
            settings.extensions.map(|list| list.0.iter().map(plain_extension).collect()),
        );
        set(&mut self.shebangs, settings.shebangs.map(|words| words.0));
        set(&mut self.install, settings.install.or(named_tools));
        set(&mut self.compiler, compiler);
        set(&mut self.runtime, runtime);
        set(&mut self.compile, settings.compile.map(|words| words.0));
        let seconds = settings.compile_seconds.map(|seconds| Duration::from_secs(seconds.get().into()));
        set(&mut self.compile_time, seconds.map(Some));
        set(&mut self.run, settings.run.map(|words| words.0));
        set(&mut self.flags, settings.flags.map(|words| words.0));
        set(&mut self.run_flags, settings.run_flags.map(|words| words.0));
        set(&mut self.include, settings.include.map(anchored));
        set(&mut self.readable, settings.readable.map(anchored));
        set(&mut self.file_name, settings.file_name.map(Some));
        set(&mut self.precompile, settings.precompile);
        set(&mut self.always_cold, settings.warm.map(|warm| !warm));
        set(&mut self.out_of_memory, settings.out_of_memory);
        set(&mut self.out_of_stack, settings.out_of_stack);
        set(&mut self.runtime_memory, settings.runtime_memory_mb.map(|mb| ByteSize::mib(mb.into())));
        set(&mut self.bonuses.time, settings.time_bonus.map(Some));
        set(&mut self.bonuses.memory, settings.memory_bonus.map(Some));
        self.env.extend(settings.env.unwrap_or_default());
        if let Some(standard) = self.take_standard_from_flags().or(settings.standard) {
            // Whoever names a standard means that one and no other.
            self.standard = standard;
            self.fallbacks.clear();
        }
        set(&mut self.fallbacks, settings.fallbacks);
        if self.family == Family::C {
            let named = take_option(&mut self.flags, "-I");
            self.include.extend(named.iter().map(|path| folder.join(path)));
        }
        self.adopt_programs_of_commands(&folder);
        self.anchor_named_paths(&folder);
    }

    /// Commands run in folders of their own, so a word that names an existing file is made absolute.
    fn anchor_named_paths(&mut self, folder: &Path) {
        let commands = [&mut self.compile, &mut self.run, &mut self.flags, &mut self.run_flags];
        for word in commands.into_iter().flatten() {
            let option = if word.starts_with("-L") { "-L" } else { "" };
            let name = &word[option.len()..];
            let looks_like_path = name.contains(['/', '.']) && name.contains(char::is_alphanumeric);
            let path = folder.join(name);
            if looks_like_path && !name.starts_with("/dev/") && path.exists() {
                *word = format!("{option}{}", path.display());
                self.named_paths.push(path);
            }
        }
    }

    fn take_standard_from_flags(&mut self) -> Option<String> {
        if !self.compile.iter().any(|word| word.contains("{standard}")) {
            return None;
        }
        let options = ["-std=", "--std=", "--edition=", "--edition"];
        options.into_iter().flat_map(|option| take_option(&mut self.flags, option)).last()
    }

    /// A command that starts with a program's name sets the compiler or runtime, so that it is probed.
    fn adopt_programs_of_commands(&mut self, folder: &Path) {
        let commands = [
            (&mut self.compile, &mut self.compiler, "{compiler}"),
            (&mut self.run, &mut self.runtime, "{runtime}"),
        ];
        for (command, program, placeholder) in commands {
            let uses_placeholder = command.iter().any(|word| word == placeholder);
            if let Some(first) = command.first_mut().filter(|first| !first.contains('{') && !uses_placeholder)
            {
                let name = anchored_program(&std::mem::replace(first, placeholder.into()), folder);
                if !program.contains(&name) {
                    self.install = format!("`{name}`");
                }
                *program = vec![name];
            }
        }
    }

    fn check(&self) -> Result<(), String> {
        if self.run.is_empty() {
            return Err("a new language needs `run`, such as run = \"ruby {source}\", or `based_on`".into());
        }
        check_placeholders("compile", &self.compile, &[SHARED_PLACEHOLDERS, COMPILE_PLACEHOLDERS])?;
        check_placeholders("run", &self.run, &[SHARED_PLACEHOLDERS, RUN_PLACEHOLDERS])?;
        check_placeholders("env", self.env.values(), &[SHARED_PLACEHOLDERS, RUN_PLACEHOLDERS])?;
        let uses =
            |command: &[String], name: &str| command.iter().flat_map(|w| placeholders(w)).any(|p| p == name);
        for (key, programs) in [("compiler", &self.compiler), ("runtime", &self.runtime)] {
            if programs.is_empty() && (uses(&self.compile, key) || uses(&self.run, key)) {
                return Err(format!("a command uses {{{key}}}, but `{key}` names no program"));
            }
        }
        for (key, flags, command) in
            [("flags", &self.flags, &self.compile), ("run_flags", &self.run_flags, &self.run)]
        {
            if !flags.is_empty() && !uses(command, key) {
                return Err(format!(
                    "`{key}` would have no effect, as no command of this language uses {{{key}}}; \
                     `flags` go to the compiler and `run_flags` to the interpreter or virtual machine"
                ));
            }
        }
        if uses(&self.run, "binary") && self.compile.is_empty() {
            return Err("`run` uses {binary}, but there is no `compile` command to make it".into());
        }
        match &self.file_name {
            Some(name) if Path::new(name).file_name() != Some(name.as_ref()) => {
                Err(format!("`file_name` must be a plain name, not `{name}`"))
            }
            _ => Ok(()),
        }
    }
}

/// A bare name is looked for on PATH later; a path starts from the harness.
fn anchored_program(name: &str, folder: &Path) -> String {
    if name.contains('/') { folder.join(name).to_string_lossy().into_owned() } else { name.to_owned() }
}

/// Removes each use of `option` from `flags`, joined to its value or not, and returns the values.
fn take_option(flags: &mut Vec<String>, option: &str) -> Vec<String> {
    let mut values = Vec::new();
    let mut words = std::mem::take(flags).into_iter();
    while let Some(word) = words.next() {
        match word.strip_prefix(option) {
            Some("") => values.extend(words.next()),
            Some(value) => values.push(value.to_owned()),
            None => flags.push(word),
        }
    }
    values
}

fn check_placeholders<'a>(
    key: &str,
    words: impl IntoIterator<Item = &'a String>,
    allowed: &[&[&str]],
) -> Result<(), String> {
    let allowed = allowed.concat();
    match words.into_iter().flat_map(|word| placeholders(word)).find(|name| !allowed.contains(name)) {
        Some(name) => Err(format!("`{key}` uses {{{name}}}; it can use {{{}}}", allowed.join("}, {"))),
        None => Ok(()),
    }
}

/// Every language, those that the user set first, so that they win an extension.
#[derive(Debug)]
pub struct Languages(Vec<Arc<Language>>);

type Tables = BTreeMap<String, LanguageSettings>;

impl Languages {
    pub fn new(user: &Tables) -> Result<Self, ToolchainError> {
        let built_in: Tables = toml::from_str(BUILT_IN).expect("a test reads the built-in table");
        let claims =
            |name: &&String| user.get(*name).is_some_and(|t| t.extensions.is_some() || t.shebangs.is_some());
        let mut names: Vec<&String> =
            built_in.keys().chain(user.keys().filter(|name| !built_in.contains_key(*name))).collect();
        names.sort_by_key(|name| !claims(name));
        let resolve_and_check = |name: &String| {
            let checked =
                resolve(name, &built_in, user, 0).and_then(|language| language.check().map(|()| language));
            checked.map(Arc::new).map_err(|problem| {
                let meant = built_in.iter().find(|(known, table)| {
                    let is_extension = table.extensions.iter().any(|list| list.0.contains(name));
                    *known != name
                        && (is_extension || strsim::jaro_winkler(known, &name.to_lowercase()) > 0.9)
                });
                let hint = meant
                    .filter(|_| !built_in.contains_key(name))
                    .map(|(known, _)| format!("; did you mean [languages.{known}]?"));
                ToolchainError::Settings {
                    language: name.clone(),
                    problem: problem + &hint.unwrap_or_default(),
                }
            })
        };
        names.into_iter().map(resolve_and_check).collect::<Result<_, _>>().map(Self)
    }

    pub fn iter(&self) -> impl Iterator<Item = &Arc<Language>> {
        self.0.iter()
    }

    pub fn named(&self, name: &str) -> Option<&Arc<Language>> {
        let caseless = |known: &str| known.eq_ignore_ascii_case(name);
        self.iter()
            .find(|language| language.name == name)
            .or_else(|| self.iter().find(|language| caseless(&language.name) || caseless(&language.title)))
            .or_else(|| self.with_shebang(name))
            .or_else(|| self.with_extension(name))
    }

    pub fn with_extension(&self, extension: &str) -> Option<&Arc<Language>> {
        let extension = extension.to_lowercase();
        self.iter().find(|language| language.extensions.contains(&extension))
    }

    /// `python3.11` is taken for `python3`.
    pub fn with_shebang(&self, interpreter: &str) -> Option<&Arc<Language>> {
        let unversioned = interpreter.split('.').next()?;
        self.iter()
            .find(|language| language.shebangs.iter().any(|name| name == interpreter || name == unversioned))
    }
}

/// Lays a language's tables over its base. A built-in language takes only its base's built-in settings.
fn resolve(name: &str, built_in: &Tables, user: &Tables, depth: usize) -> Result<Language, String> {
    let (original, changes) = (built_in.get(name), user.get(name));
    if original.is_none() && changes.is_none() {
        return Err(format!("`based_on` names `{name}`, which is not a language"));
    }
    if depth > built_in.len() + user.len() {
        return Err("`based_on` goes round in a circle".into());
    }
    let base_of = |table: Option<&LanguageSettings>| table.and_then(|table| table.based_on.clone());
    let mut language = match (base_of(original), base_of(changes)) {
        (_, Some(_)) if original.is_some() => return Err("a built-in language cannot have `based_on`".into()),
        (Some(base), _) => resolve(&base, built_in, &Tables::new(), 0)?,
        (_, Some(base)) => resolve(&base, built_in, user, depth + 1)?,
        (None, None) => Language::default(),
    };
    language.name = name.to_owned();
    language.title = name.to_owned();
    language.extensions.clear();
    language.shebangs.clear();
    if original.is_some() {
        language.bonuses.counts_as = name.to_owned();
    }
    for table in [original, changes].into_iter().flatten() {
        language.apply(table.clone());
    }
    Ok(language)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn languages(text: &str) -> Result<Languages, String> {
        Languages::new(&toml::from_str(text).unwrap()).map_err(|error| error.to_string())
    }

    #[test]
    fn a_standard_among_the_flags_replaces_the_default_and_its_fallbacks() {
        let table = languages("cpp.flags = '-std=c++14 -Wall'\nrust.flags = '--edition 2018'").unwrap();
        let (cpp, rust) = (table.named("C++").unwrap(), table.named("rust").unwrap());
        assert_eq!((cpp.standard.as_str(), &cpp.flags[..]), ("c++14", &["-Wall".to_owned()][..]));
        assert!(cpp.fallbacks.is_empty());
        assert_eq!((rust.standard.as_str(), rust.flags.len()), ("2018", 0));
    }

    #[test]
    fn the_user_can_give_an_extension_to_another_language() {
        let table = languages("pypy.extensions = ['.PY']").unwrap();
        assert_eq!(table.with_extension("Py").unwrap().name, "pypy");
    }

    #[test]
    fn a_derived_language_keeps_its_bases_settings_and_bonus() {
        let table = languages("fast = { based_on = 'python', run_flags = '-O' }").unwrap();
        let fast = table.named("fast").unwrap();
        assert_eq!((fast.family, fast.bonuses.counts_as.as_str()), (Family::Python, "python"));
        assert_eq!(table.with_extension("py").unwrap().name, "python");
    }

    #[test]
    fn mistaken_settings_are_named() {
        for (text, expected) in [
            ("'c++'.flags = '-g'", "did you mean [languages.cpp]?"),
            ("pyhton.run_flags = '-O'", "did you mean [languages.python]?"),
            ("ruby.run = 'ruby {file}'", "`run` uses {file}"),
            ("d.run = '{binary}'", "no `compile` command"),
            ("python.flags = '-O'", "`flags` would have no effect"),
            ("a.based_on = 'b'\nb.based_on = 'a'", "circle"),
            ("a.based_on = 'fortran'", "`fortran`, which is not a language"),
            ("go.file_name = '../main.go'", "plain name"),
        ] {
            let error = languages(text).unwrap_err();
            assert!(error.contains(expected), "{text}: {error}");
        }
    }
}

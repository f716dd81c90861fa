//! One language: how a table of settings is laid over it, and how the result is checked.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::bonus::Bonuses;
use super::command_template::placeholders;
use super::error::BuildError;
use super::settings::{Fallback, Family, LanguageSettings, ProgramNames};
use crate::exec::ByteSize;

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
    /// From `-I` and the environment.
    pub search_dirs: Vec<PathBuf>,
    pub readable: Vec<PathBuf>,
    /// The files and folders that the commands and flags name.
    pub named_paths: Vec<PathBuf>,
    pub env: BTreeMap<String, String>,
    pub file_name: Option<String>,
    pub precompile: bool,
    pub always_cold: bool,
    pub out_of_memory: Vec<String>,
    pub out_of_stack: Vec<String>,
    pub thread_died: Vec<String>,
    pub needs_utf8: bool,
    /// Where the relative paths of the user's settings start.
    pub folder: Option<PathBuf>,
    pub runtime_memory: ByteSize,
    pub bonuses: Bonuses,
}

impl Language {
    pub fn missing(&self) -> BuildError {
        BuildError::MissingToolchain { language: self.title.clone(), install: self.install.clone() }
    }

    pub fn apply(&mut self, settings: LanguageSettings) {
        fn set<T>(field: &mut T, value: Option<T>) {
            if let Some(value) = value {
                *field = value;
            }
        }
        let is_anchored = settings.folder != PathBuf::new();
        let folder = std::path::absolute(settings.folder.join(".")).unwrap_or(settings.folder);
        set(&mut self.folder, is_anchored.then(|| Some(folder.clone())));
        let anchored = |paths: Vec<PathBuf>| {
            paths.into_iter().map(|path| folder.join(super::search_path::with_home(&path))).collect()
        };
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
        set(&mut self.thread_died, settings.thread_died);
        set(&mut self.needs_utf8, settings.needs_utf8);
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

    /// After those that it has: for its compiler if that takes any, and otherwise for its runtime.
    pub fn add_flags(&mut self, flags: Vec<String>) {
        if flags.is_empty() {
            return;
        }
        let joined = |known: &[String]| Some(super::command_template::Words([known, &flags].concat()));
        self.apply(match self.compile.iter().any(|word| word == "{flags}") {
            true => LanguageSettings { flags: joined(&self.flags), ..LanguageSettings::default() },
            false => LanguageSettings { run_flags: joined(&self.run_flags), ..LanguageSettings::default() },
        });
    }

    /// The folders that the compiler may read in place, for the headers that no reading of the text finds.
    pub fn open_include_dirs(&self) -> impl Iterator<Item = &PathBuf> {
        let is_library =
            |folder: &&PathBuf| self.family == Family::C && !super::installation::holds_users_files(folder);
        self.include.iter().chain(self.search_dirs.iter().filter(is_library))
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

    pub fn check(&self) -> Result<(), String> {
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

//! What all builds of one run share: the languages, the cache, and the tools found so far.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::cache::{Cache, Entry};
use super::error::BuildError;
use super::header::Headers;
use super::installation::version_choices;
use super::language::{Language, Languages};
use super::native::Linking;
use super::probe::{Dialect, Prober, Tool};
use super::settings::Family;
use crate::exec::Sandbox;

type Answer<T> = OnceLock<Result<T, BuildError>>;

/// Works out each named value once. Threads that ask meanwhile wait for that value only.
pub struct Memo<T>(Mutex<HashMap<String, Arc<Answer<T>>>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Memo<T> {
    pub fn get(&self, name: &str, work: impl FnOnce() -> Result<T, BuildError>) -> Result<T, BuildError> {
        let answer =
            self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(name.to_owned()).or_default().clone();
        answer.get_or_init(work).clone()
    }
}

/// The installed programs of one language.
#[derive(Debug, Default)]
pub struct Tools {
    pub compiler: Option<Tool>,
    pub runtime: Option<Tool>,
}

impl Tools {
    pub fn iter(&self) -> impl Iterator<Item = &Tool> {
        self.compiler.iter().chain(&self.runtime)
    }

    pub fn has_unconfined_compiler(&self) -> bool {
        self.compiler.as_ref().is_some_and(|compiler| !compiler.needs_no_more)
    }
}

pub struct Workshop {
    pub languages: Languages,
    pub cache: Arc<Cache>,
    pub sandbox: Sandbox,
    pub headers: Headers,
    pub linkings: Memo<Entry<Linking>>,
    pub jvm_hosts: Memo<Entry<()>>,
    tools: Memo<Arc<Tools>>,
    version_choices: OnceLock<String>,
}

impl Workshop {
    pub fn new(languages: Languages, cache_dir: PathBuf, sandbox: Sandbox) -> Self {
        Self {
            languages,
            cache: Arc::new(Cache::open(cache_dir)),
            sandbox,
            headers: Headers::default(),
            linkings: Memo::default(),
            jvm_hosts: Memo::default(),
            tools: Memo::default(),
            version_choices: OnceLock::new(),
        }
    }

    pub fn language_named(&self, name: &str) -> Result<&Arc<Language>, BuildError> {
        self.languages.named(name).ok_or_else(|| {
            let known: Vec<&str> = self.languages.iter().map(|language| language.name.as_str()).collect();
            BuildError::NoSuchLanguage { name: name.to_owned(), known: known.join(", ") }
        })
    }

    pub fn tools(&self, language: &Language) -> Result<Arc<Tools>, BuildError> {
        self.tools.get(&language.name, || self.find_tools(language).map(Arc::new))
    }

    pub fn prober(&self) -> Prober<'_> {
        Prober { cache: &self.cache, version_choices: self.version_choices.get_or_init(version_choices) }
    }

    fn find_tools(&self, language: &Language) -> Result<Tools, BuildError> {
        let (compiler_dialect, runtime_dialect) = match language.family {
            Family::C => (Dialect::Gcc, Dialect::Unknown),
            Family::Rust => (Dialect::Rustc, Dialect::Unknown),
            Family::Python => (Dialect::Unknown, Dialect::Python),
            Family::Java => (Dialect::Java, Dialect::Java),
            Family::Kotlin => (Dialect::Kotlinc, Dialect::Java),
            Family::JavaScript => (Dialect::Unknown, Dialect::Node),
            Family::Other => (Dialect::Unknown, Dialect::Unknown),
        };
        let find = |names: &[String], dialect| match names {
            [] => Ok(None),
            names => self.prober().find(names, dialect)?.ok_or_else(|| language.missing()).map(Some),
        };
        let compiler = find(&language.compiler, compiler_dialect)?;
        let mut runtimes = language.runtime.clone();
        if let Some(javac) =
            compiler.as_ref().filter(|_| language.family == Family::Java && runtimes == ["java"])
        {
            // The `java` on PATH may be too old for this compiler's classes.
            runtimes.insert(0, javac.path.with_file_name("java").to_string_lossy().into_owned());
        }
        Ok(Tools { compiler, runtime: find(&runtimes, runtime_dialect)? })
    }
}

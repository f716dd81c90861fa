//! What all builds of one run share: the languages, the cache, and the tools found so far.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::background::BackgroundBuilds;
use super::cache::{Cache, Entry};
use super::dependencies::NamedFiles;
use super::error::BuildError;
use super::installation::version_choices;
use super::language::Language;
use super::language_table::Languages;
use super::linking::Linking;
use super::probe::{InstalledTool, Prober, ToolKind};
use super::settings::Family;
use crate::exec::Sandbox;

type Slot<T> = Mutex<Option<Result<T, BuildError>>>;

/// Works out each named value once. Threads that ask meanwhile wait for that value only.
pub struct Memo<T>(Mutex<HashMap<String, Arc<Slot<T>>>>);

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T: Clone> Memo<T> {
    pub fn get(&self, name: &str, work: impl FnOnce() -> Result<T, BuildError>) -> Result<T, BuildError> {
        let slot =
            self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(name.to_owned()).or_default().clone();
        let mut slot = slot.lock().unwrap_or_else(PoisonError::into_inner);
        // One thread's deadline says nothing of the value.
        let known = slot.take().filter(|known| !matches!(known, Err(BuildError::Interrupted)));
        slot.insert(known.unwrap_or_else(work)).clone()
    }
}

/// The installed programs of one language.
#[derive(Debug, Default)]
pub struct Tools {
    pub compiler: Option<InstalledTool>,
    pub runtime: Option<InstalledTool>,
}

impl Tools {
    pub fn iter(&self) -> impl Iterator<Item = &InstalledTool> {
        self.compiler.iter().chain(&self.runtime)
    }

    pub fn has_unconfined_compiler(&self) -> bool {
        self.compiler.as_ref().is_some_and(|compiler| !compiler.works_in_sandbox)
    }
}

pub struct BuildContext {
    pub languages: Languages,
    pub cache: Arc<Cache>,
    pub sandbox: Sandbox,
    pub background: BackgroundBuilds,
    pub linkings: Memo<Entry<Linking>>,
    pub jvm_hosts: Memo<Entry<()>>,
    tools: Memo<Arc<Tools>>,
    named_files: Memo<NamedFiles>,
    version_choices: OnceLock<String>,
}

impl BuildContext {
    pub fn new(languages: Languages, cache_dir: PathBuf, sandbox: Sandbox) -> Self {
        Self {
            languages,
            cache: Arc::new(Cache::open(cache_dir)),
            sandbox,
            background: BackgroundBuilds::default(),
            linkings: Memo::default(),
            jvm_hosts: Memo::default(),
            tools: Memo::default(),
            named_files: Memo::default(),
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

    pub fn named_files(&self, language: &Language) -> NamedFiles {
        self.named_files.get(&language.name, || Ok(NamedFiles::of(language, &self.cache))).unwrap_or_default()
    }

    pub fn prober(&self) -> Prober<'_> {
        Prober { cache: &self.cache, version_choices: self.version_choices.get_or_init(version_choices) }
    }

    fn find_tools(&self, language: &Language) -> Result<Tools, BuildError> {
        let (compiler_kind, runtime_kind) = match language.family {
            Family::C => (ToolKind::Gcc, ToolKind::Unknown),
            Family::Rust => (ToolKind::Rustc, ToolKind::Unknown),
            Family::Python => (ToolKind::Unknown, ToolKind::Python),
            Family::Java => (ToolKind::Java, ToolKind::Java),
            Family::Kotlin => (ToolKind::Kotlinc, ToolKind::Java),
            Family::JavaScript => (ToolKind::Unknown, ToolKind::Node),
            Family::Other => (ToolKind::Unknown, ToolKind::Unknown),
        };
        let find = |names: &[String], kind| match names {
            [] => Ok(None),
            names => self.prober().find(names, kind)?.ok_or_else(|| language.missing()).map(Some),
        };
        let compiler = find(&language.compiler, compiler_kind)?;
        let mut runtimes = language.runtime.clone();
        if let Some(javac) =
            compiler.as_ref().filter(|_| language.family == Family::Java && runtimes == ["java"])
        {
            // The `java` on PATH may be too old for this compiler's classes.
            runtimes.insert(0, javac.path.with_file_name("java").to_string_lossy().into_owned());
        }
        Ok(Tools { compiler, runtime: find(&runtimes, runtime_kind)? })
    }
}

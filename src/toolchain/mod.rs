//! Languages as data, and the build cache.

mod bonus;
mod build_context;
mod built;
mod cache;
mod command_template;
mod compiler;
mod encoding;
mod error;
mod identify;
mod imports;
mod installation;
mod job;
mod jvm;
mod language;
mod native;
mod prebuilt;
mod precompiled_header;
mod probe;
mod python;
mod sanitizer;
mod settings;
mod source_access;
mod sources;
mod status;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use bonus::BonusPreset;
pub use built::{Built, Pace};
pub use cache::{Cache, Key, cache_dir};
pub use error::{BuildError, ToolchainError};
pub use identify::is_elf;
pub use sanitizer::{STACK_OVERFLOW, sanitizer_finding};
pub use settings::LanguageSettings;
pub use sources::without_dots;
pub use status::{CacheStatus, LanguageStatus};

use crate::exec::Sandbox;
use build_context::BuildContext;
use identify::{ProgramKind, identify};
use job::Job;
use language::Languages;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Flavour {
    #[default]
    Normal,
    /// With the address and undefined-behaviour sanitizers and the library's assertions.
    /// A language that has none builds as usual.
    Sanitized,
}

#[derive(Debug, Clone, Default)]
pub struct BuildRequest {
    /// A source file, an executable, a script or a folder.
    pub source: PathBuf,
    /// Built in place of the text of the main file.
    pub text: Option<Vec<u8>>,
    pub flavour: Flavour,
    pub include_dirs: Vec<PathBuf>,
    /// A language's name, which comes before what the extension says.
    pub language: Option<String>,
}

impl BuildRequest {
    pub fn new(source: impl Into<PathBuf>) -> Self {
        Self { source: source.into(), ..Self::default() }
    }
}

/// Builds programs, from any number of threads and processes at once.
///
/// Dropping it waits for a header that is being precompiled, unless the user interrupts.
pub struct Toolchains {
    context: BuildContext,
}

impl Toolchains {
    pub fn new(
        settings: &BTreeMap<String, LanguageSettings>,
        cache_dir: PathBuf,
        sandbox: Sandbox,
    ) -> Result<Self, ToolchainError> {
        Ok(Self { context: BuildContext::new(Languages::new(settings)?, cache_dir, sandbox) })
    }

    pub fn cache(&self) -> &Cache {
        &self.context.cache
    }

    /// Whether `path` is a program. A source that cannot be read is one, so that building it says why.
    pub fn recognises(&self, path: &Path) -> bool {
        let languages = &self.context.languages;
        identify(path, None, languages).is_ok()
            || (!path.is_dir() && identify::by_extension(path, languages).is_some())
    }

    pub fn build(&self, request: &BuildRequest) -> Result<Built, BuildError> {
        let context = &self.context;
        let built = match self.identify(request)? {
            ProgramKind::Source { language, units, extras } => {
                Job::new(context, language, request, &units, &extras)?.build()
            }
            ProgramKind::Executable => prebuilt::executable(context, &request.source),
            ProgramKind::Script(shebang) => prebuilt::script(context, request, &shebang),
            ProgramKind::Scripted { files } => prebuilt::scripted_folder(context, &request.source, &files),
        };
        built.map_err(|error| match error {
            BuildError::Compile { message } => BuildError::Compile { message: compiler::bounded(&message) },
            other => other,
        })
    }

    /// The user's own files that the program is made of, as absolute paths, the main one first.
    /// It needs no toolchain.
    pub fn files_of(&self, request: &BuildRequest) -> Result<Vec<PathBuf>, BuildError> {
        let files = match self.identify(request)? {
            ProgramKind::Source { language, units, extras } => {
                let tools = self.context.tools(&language).unwrap_or_default();
                job::collect_sources(&language, &tools, request, &units, &extras)?.originals
            }
            ProgramKind::Executable | ProgramKind::Script(_) => vec![request.source.clone()],
            ProgramKind::Scripted { files } => files,
        };
        let absolute = |path| std::path::absolute(path).map_err(|cause| BuildError::unreadable(path, &cause));
        files.iter().map(PathBuf::as_path).map(absolute).collect()
    }

    fn identify(&self, request: &BuildRequest) -> Result<ProgramKind, BuildError> {
        let context = &self.context;
        let chosen = request.language.as_deref().map(|name| context.language_named(name)).transpose()?;
        identify(&request.source, chosen, &context.languages)
    }

    /// Whether dropping this would wait, for a few seconds, for `bits/stdc++.h` to be precompiled.
    pub fn is_precompiling(&self) -> bool {
        self.context.headers.is_busy()
    }
}

//! Languages as data, and the build cache.

mod background;
mod bonus;
mod build;
mod build_context;
mod built;
mod cache;
mod command_template;
mod compiler;
mod dependencies;
mod encoding;
mod error;
mod fingerprint;
mod graders;
mod identify;
mod imports;
mod installation;
mod job;
mod jvm;
mod language;
mod language_table;
mod linking;
mod main_file;
mod native;
mod prebuilt;
mod probe;
mod python;
mod search_path;
mod settings;
mod source_access;
mod sources;
mod status;
mod warnings;

use std::path::{Path, PathBuf};

pub use background::run_background_builds;
pub use bonus::BonusPreset;
pub use built::{Built, Pace};
pub use cache::{Cache, Key, cache_dir};
pub use error::{BuildError, ToolchainError};

pub use identify::is_executable;
pub use language_table::{CommandLine, LanguageTables};
pub use native::{STACK_OVERFLOW, sanitizer_finding};
pub use search_path::with_home;
pub use settings::LanguageSettings;
pub use source_access::is_source;
pub use sources::without_dots;
pub use status::{CacheStatus, LanguageStatus};

use crate::exec::Sandbox;
use build_context::BuildContext;
use identify::{ProgramKind, identify};
use language_table::Languages;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Flavour {
    #[default]
    Normal,
    /// The checked build. C and C++ get the sanitizers, the library's assertions and patterned locals; Rust gets
    /// its overflow checks and debug assertions. Any other language builds as usual.
    Sanitized,
    /// Not optimised, and with all that a debugger needs.
    Debug,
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
    /// Files and folders that it may not include or import, unless they are `source` itself or lie in it.
    pub closed: Vec<PathBuf>,
    /// Those in its language are built with it, and hold `main`.
    pub graders: Vec<PathBuf>,
    /// In a folder, the file or class that starts the program.
    pub entrypoint: Option<String>,
}

impl BuildRequest {
    pub fn new(source: impl Into<PathBuf>) -> Self {
        Self { source: source.into(), ..Self::default() }
    }
}

/// Builds programs, from any number of threads and processes at once.
///
/// A build that runs under an [`crate::exec::Deadline`] ends at it, and can be made again later.
pub struct Toolchains {
    context: BuildContext,
}

impl Toolchains {
    /// Each of `layers` overrides those before it.
    pub fn new(
        layers: &[&LanguageTables],
        command_line: &CommandLine,
        cache_dir: PathBuf,
        sandbox: Sandbox,
    ) -> Result<Self, ToolchainError> {
        Ok(Self { context: BuildContext::new(Languages::new(layers, command_line)?, cache_dir, sandbox) })
    }

    pub fn cache(&self) -> &Cache {
        &self.context.cache
    }

    /// Whether `path` is a program. So is an unreadable source, or a folder of several, so that building it says why.
    pub fn recognises(&self, path: &Path) -> bool {
        let languages = &self.context.languages;
        matches!(identify(path, None, None, languages), Ok(_) | Err(BuildError::SeveralPrograms { .. }))
            || (!path.is_dir() && identify::by_extension(path, languages).is_some())
    }

    pub fn build(&self, request: &BuildRequest) -> Result<Built, BuildError> {
        let context = &self.context;
        match self.identify(request)? {
            ProgramKind::Source { language, units, extras } => {
                build::build(context, language, request, &units, &extras)
            }
            ProgramKind::Executable => prebuilt::executable(context, &request.source),
            ProgramKind::Script(shebang) => prebuilt::script(context, request, &shebang),
            ProgramKind::Scripted { files } => prebuilt::scripted_folder(context, &request.source, &files),
        }
    }

    /// The user's own files that the program is made of, as absolute paths, the main one first.
    /// It needs no toolchain and builds nothing, so it finds only those that the sources name.
    pub fn files_of(&self, request: &BuildRequest) -> Result<Vec<PathBuf>, BuildError> {
        let files = match self.identify(request)? {
            ProgramKind::Source { language, units, extras } => {
                let tools = self.context.tools(&language).unwrap_or_default();
                build::collect_sources(&language, &tools, request, &units, &extras)?.originals
            }
            ProgramKind::Executable | ProgramKind::Script(_) => vec![request.source.clone()],
            ProgramKind::Scripted { files } => files,
        };
        let absolute = |path| std::path::absolute(path).map_err(|cause| BuildError::unreadable(path, &cause));
        files.iter().map(PathBuf::as_path).map(absolute).collect()
    }

    /// The name by which the Python one among `files` imports a solution.
    pub fn solution_module(&self, files: &[PathBuf]) -> Option<String> {
        let language = self.context.language_named("python").ok()?;
        let (graders, tools) =
            (graders::graders_for(language, files), self.context.tools(language).unwrap_or_default());
        let text = sources::read_source(graders.first()?).ok()?;
        let text = encoding_rs::UTF_8.decode(&text).0;
        graders::solution_module(&graders, &text, &|module| python::is_library(&tools, module))
            .map(str::to_owned)
    }

    /// Whether programs in this language can be built here.
    pub fn has_toolchain(&self, language: &str) -> bool {
        self.context.language_named(language).is_ok_and(|language| self.context.tools(language).is_ok())
    }

    fn identify(&self, request: &BuildRequest) -> Result<ProgramKind, BuildError> {
        let context = &self.context;
        let chosen = request.language.as_deref().map(|name| context.language_named(name)).transpose()?;
        identify(&request.source, chosen, request.entrypoint.as_deref(), &context.languages)
    }
}

//! What is installed and what the cache holds, for `refute doctor`.

use serde::Serialize;

use super::error::BuildError;
use super::language::Language;
use super::{Toolchains, cache};

#[derive(Debug, Serialize)]
pub struct LanguageStatus {
    pub name: String,
    pub title: String,
    pub extensions: Vec<String>,
    pub found: bool,
    /// The compiler, or else the interpreter.
    pub path: Option<String>,
    pub version: Option<String>,
    /// Whether its compiler has to run outside the sandbox.
    pub unconfined: bool,
    /// What to install, if it was not found.
    pub install: Option<String>,
    /// Why it could not be looked for.
    pub error: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct CacheStatus {
    pub path: String,
    pub bytes: u64,
    pub bound_bytes: u64,
    /// Why it cannot be written.
    pub error: Option<String>,
}

impl Toolchains {
    /// Looks for every language's tools, all at once.
    pub fn language_statuses(&self) -> Vec<LanguageStatus> {
        let mut statuses: Vec<LanguageStatus> = std::thread::scope(|scope| {
            let threads: Vec<_> = self
                .context
                .languages
                .iter()
                .map(|language| scope.spawn(|| self.status_of(language)))
                .collect();
            threads.into_iter().filter_map(|thread| thread.join().ok()).collect()
        });
        statuses.sort_by(|left, right| left.name.cmp(&right.name));
        statuses
    }

    fn status_of(&self, language: &Language) -> LanguageStatus {
        let tools = self.context.tools(language);
        let tool = tools.as_ref().ok().and_then(|tools| tools.iter().next());
        let is_missing = matches!(tools, Err(BuildError::MissingToolchain { .. }));
        LanguageStatus {
            name: language.name.clone(),
            title: language.title.clone(),
            extensions: language.extensions.clone(),
            found: tools.is_ok(),
            path: tool.map(|tool| tool.path.display().to_string()),
            version: tool.map(|tool| tool.version.clone()).filter(|version| !version.is_empty()),
            unconfined: tools.as_ref().is_ok_and(|tools| tools.has_unconfined_compiler()),
            install: is_missing.then(|| language.install.clone()),
            error: tools.as_ref().err().filter(|_| !is_missing).map(BuildError::to_string),
        }
    }

    pub fn cache_status(&self) -> CacheStatus {
        let cache = &self.context.cache;
        let root = cache.root();
        CacheStatus {
            path: root.display().to_string(),
            bytes: cache::recorded_size(root).0,
            bound_bytes: cache::size_bound().0,
            error: cache.scratch().err().map(|error| error.to_string()),
        }
    }
}

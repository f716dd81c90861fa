//! The table of languages: the built-in ones, with the user's settings laid over them.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::error::ToolchainError;
use super::language::Language;
use super::search_path::from_environment;
use super::settings::{Family, LanguageSettings};

const BUILT_IN: &str = include_str!("languages.toml");

/// Every language, those that the user set first, so that they win an extension.
#[derive(Debug)]
pub struct Languages(Vec<Arc<Language>>);

pub type LanguageTables = BTreeMap<String, LanguageSettings>;

/// What flags add to the languages.
#[derive(Clone, Default)]
pub struct CommandLine {
    /// Absolute.
    pub include: Vec<PathBuf>,
    pub defines: Vec<String>,
    pub flags: Vec<String>,
    /// The name or the extension of the language that gets `flags`. It is otherwise C++.
    pub flags_for: Option<String>,
}

impl Languages {
    pub fn new(layers: &[&LanguageTables], command_line: &CommandLine) -> Result<Self, ToolchainError> {
        let mut all = Self::of_layers(layers)?;
        let flagged = command_line
            .flags_for
            .as_ref()
            .and_then(|name| all.named(name))
            .map_or("cpp".to_owned(), |it| it.name.clone());
        for language in all.0.iter_mut().map(Arc::make_mut) {
            let is_cpp = language.compile.iter().any(|word| word == "c++");
            language.search_dirs = command_line.include.clone();
            language.search_dirs.extend(from_environment(language.family, is_cpp));
            let defines = command_line.defines.iter().filter(|_| language.family == Family::C);
            let own = command_line.flags.iter().filter(|_| language.name == flagged).cloned();
            language.add_flags(defines.map(|define| format!("-D{define}")).chain(own).collect());
            language.check().map_err(ToolchainError::Flags)?;
        }
        Ok(all)
    }

    fn of_layers(user: &[&LanguageTables]) -> Result<Self, ToolchainError> {
        let built_in: LanguageTables = toml::from_str(BUILT_IN).expect("a test reads the built-in table");
        let claims = |name: &str| {
            user.iter().rposition(|layer| {
                layer.get(name).is_some_and(|it| it.extensions.is_some() || it.shebangs.is_some())
            })
        };
        let added: std::collections::BTreeSet<&String> = user.iter().flat_map(|layer| layer.keys()).collect();
        let mut names: Vec<&String> =
            built_in.keys().chain(added.into_iter().filter(|name| !built_in.contains_key(*name))).collect();
        names.sort_by_key(|name| std::cmp::Reverse(claims(name)));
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
fn resolve(
    name: &str,
    built_in: &LanguageTables,
    user: &[&LanguageTables],
    depth: usize,
) -> Result<Language, String> {
    let changes: Vec<&LanguageSettings> = user.iter().filter_map(|layer| layer.get(name)).collect();
    let original = built_in.get(name);
    if original.is_none() && changes.is_empty() {
        return Err(format!("`based_on` names `{name}`, which is not a language"));
    }
    if depth > built_in.len() + user.iter().map(|layer| layer.len()).sum::<usize>() {
        return Err("`based_on` goes round in a circle".into());
    }
    let base_of = |table: Option<&LanguageSettings>| table.and_then(|table| table.based_on.clone());
    let mut language = match (base_of(original), changes.iter().rev().find_map(|table| base_of(Some(table))))
    {
        (_, Some(_)) if original.is_some() => return Err("a built-in language cannot have `based_on`".into()),
        (Some(base), _) => resolve(&base, built_in, &[], 0)?,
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
    for table in original.into_iter().chain(changes) {
        language.apply(table.clone());
    }
    Ok(language)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::toolchain::settings::Family;

    fn languages(text: &str) -> Result<Languages, String> {
        Languages::of_layers(&[&toml::from_str(text).unwrap()]).map_err(|error| error.to_string())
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

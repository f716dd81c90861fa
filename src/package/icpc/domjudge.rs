//! DOMjudge's own settings file.

use crate::package::PackageError;
use crate::package::tree::Tree;

pub const DOMJUDGE: &str = "domjudge-problem.ini";
/// What DOMjudge's compare script `float` allows.
const FLOAT_ARGUMENTS: &str = "float_tolerance 1e-7";

pub fn setting(tree: &Tree, key: &str) -> Result<Option<String>, PackageError> {
    let text = tree.file(DOMJUDGE).map(|file| file.text()).transpose()?.unwrap_or_default();
    let mut settings = text.lines().filter_map(|line| line.split_once('='));
    let setting = settings.find(|(own, _)| own.trim().eq_ignore_ascii_case(key));
    Ok(setting.map(|(_, value)| ini_value(value.trim()).to_owned()).filter(|value| !value.is_empty()))
}

/// The words for `validation`, and the output validator's arguments, that `special_compare` and `special_run` mean.
pub fn special_judging(tree: &Tree) -> Result<(Vec<String>, Vec<String>), PackageError> {
    let has_validator = tree.has_folder("output_validators") || tree.has_folder("output_validator");
    let (mut traits, mut arguments) = (Vec::new(), setting(tree, "special_compare_args")?);
    for (key, usual, meaning) in
        [("special_compare", "compare", "custom"), ("special_run", "run", "interactive")]
    {
        match setting(tree, key)?.filter(|name| name != usual).as_deref() {
            None => {}
            Some(_) if has_validator => traits.push(meaning.to_owned()),
            Some("float") => arguments = arguments.or(Some(FLOAT_ARGUMENTS.to_owned())),
            Some(name) => {
                let reason = format!(
                    "`{key}` names `{name}`, a program that DOMjudge keeps outside the package; put it under output_validators/"
                );
                return Err(PackageError::at(DOMJUDGE, reason));
            }
        }
    }
    Ok((traits, arguments.unwrap_or_default().split_whitespace().map(str::to_owned).collect()))
}

/// Without its quotes, or the comment after it.
fn ini_value(written: &str) -> &str {
    let quoted = ['\'', '"'].into_iter().find_map(|quote| written.strip_prefix(quote)?.split(quote).next());
    quoted.unwrap_or_else(|| {
        written.split(';').flat_map(|rest| rest.split(" #")).next().unwrap_or_default().trim()
    })
}

//! The code under `include/`, which a judge adds to every submission. If it holds `main`, it is a grader.

use crate::package::PackageError;
use crate::package::graders::{Grader, language_of};
use crate::package::imported::Package;
use crate::package::submission::Submission;
use crate::package::tree::{File, Tree, base_name, stem_and_extension};
use crate::package::written::WrittenPackage;

/// Sets `graders`, and gives the languages that have one.
pub fn add_graders(tree: &Tree, package: &mut Package) -> Result<Vec<&'static str>, PackageError> {
    let (mut graders, mut languages) = (Vec::new(), Vec::new());
    for language in ["c", "cpp", "python3", "java", "kotlin", "rust", "go"] {
        let folder = folder_for(tree, language);
        let mut sources: Vec<&str> =
            tree.children(&folder).into_iter().filter(|it| language_of(it) == Some(language)).collect();
        let mut starts = Vec::new();
        for name in &sources {
            let is_named = matches!(&*stem_and_extension(name).0.to_lowercase(), "main" | "__main__");
            let text = tree.required(name)?.text()?;
            let has_main =
                language != "python3" && [" main(", " main ("].iter().any(|start| text.contains(start));
            starts.extend((is_named || has_main).then_some((!is_named, *name)));
        }
        let Some((_, main)) = starts.into_iter().min() else { continue };
        package.add_tool(tree, &folder);
        sources.sort_by_key(|name| *name != main);
        graders.extend(sources);
        languages.push(language);
    }
    if !graders.is_empty() {
        package.settings.set_list("graders", &graders);
    }
    Ok(languages)
}

/// A library becomes part of each submission.
pub fn add_library(tree: &Tree, with_graders: &[&str], submission: &mut Submission) {
    let language = submission.files.iter().find_map(|(name, _)| language_of(name));
    let Some(language) = language.filter(|language| !with_graders.contains(language)) else { return };
    let files = tree.program(&folder_for(tree, language));
    if !files.is_empty() {
        let inside = |(name, file): (String, File)| Some((name.split_once('/')?.1.to_owned(), file));
        submission.add_files(files.into_iter().filter_map(inside).collect());
    }
}

fn folder_for(tree: &Tree, language: &str) -> String {
    Some(format!("include/{language}"))
        .filter(|own| tree.has_folder(own))
        .unwrap_or("include/default".to_owned())
}

/// The format starts a program at the file that has its language's usual name.
pub fn write_graders(graders: &[Grader], written: &mut WrittenPackage) {
    for Grader { language, files, module } in graders {
        let folder = format!("include/{language}");
        for (place, (name, file)) in files.iter().enumerate() {
            let name = if place == 0 && *language == "python3" { "main.py" } else { base_name(name) };
            written.tree.insert(format!("{folder}/{name}"), file.clone());
        }
        let class = stem_and_extension(&files[0].0).0;
        if *language == "java" && class != "Main" {
            let start = format!(
                "public class Main {{\n    public static void main(String[] args) throws Throwable {{\n        {class}.main(args);\n    }}\n}}\n"
            );
            written.tree.insert(format!("{folder}/Main.java"), File::of(start));
        }
        if *language == "python3" && module.is_none() {
            written.omit(&files[0].0, "a judge runs it beside the solution, so make it import that");
        }
    }
}

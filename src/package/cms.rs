//! Writes a task for CMS, in its Italian YAML layout.

use serde_json::{Value, json};

use super::PackageError;
use super::adapter::{self, Role};
use super::export::Export;
use super::graders::graders_of;
use super::program::Program;
use super::statement_files::{ATTACHMENTS, STATEMENTS};
use super::tree::{File, base_name, stem_and_extension};
use super::written::{Contents, ExportFormat, WrittenPackage, portable};
use crate::compare::Comparison;
use crate::problem::{Aggregation, Checker, Points, shown};

pub const EXPORT: ExportFormat = ExportFormat {
    name: "cms",
    aliases: &["italy-yaml"],
    title: "a task for CMS",
    help: "CMS and task-maker, in the Italian YAML layout",
    contents: Contents::Problem,
    write,
};

fn write(export: &Export, written: &mut WrittenPackage) -> Result<(), PackageError> {
    let problem = export.problem;
    if problem.interactor.is_some() {
        return Err(PackageError::at(
            &problem.id,
            "CMS needs a manager of its own in place of an interactor; export to icpc or polygon",
        ));
    }
    for (number, case) in export.cases.iter().enumerate() {
        written.add_case(case, format!("input/input{number}.txt"), format!("output/output{number}.txt"));
    }
    let samples = export
        .cases
        .iter()
        .enumerate()
        .filter(|(_, case)| case.is_sample())
        .map(|(number, _)| number.to_string());
    let name = portable(&problem.id);
    // A JSON value is a YAML one.
    let settings = [
        ("name", json!(name)),
        ("title", json!(export.title().replace(char::is_control, " "))),
        ("time_limit", json!(problem.limits.cpu.as_secs_f64())),
        ("memory_limit", json!(problem.limits.memory.0.div_ceil(1 << 20))),
        ("infile", json!(problem.reads.as_deref().unwrap_or_default())),
        ("outfile", json!(problem.writes.as_deref().unwrap_or_default())),
        ("primary_language", json!("en")),
        ("token_mode", json!("disabled")),
        ("score_precision", json!(2)),
        ("public_testcases", json!(samples.collect::<Vec<_>>().join(","))),
        ("n_input", json!(export.cases.len())),
        ("score_type", json!("GroupMin")),
        ("score_type_parameters", subtasks(export, written).into()),
    ];
    written.tree.insert(
        "task.yaml",
        File::of(String::from_iter(settings.map(|(key, value)| format!("{key}: {value}\n")))),
    );
    export.list_group_losses(problem.has_points(), written);
    if problem.spec.is_some() || !problem.validators.is_empty() {
        written.omit(
            "the description and the validators",
            "CMS validates no input, so only the side folder has them",
        );
    }
    add_checker(export, written)?;
    add_solutions(export, &name, written)?;
    add_documents(export, written)
}

/// Each with its points and a pattern of its cases' numbers, so that a case may count for several.
fn subtasks(export: &Export, written: &mut WrittenPackage) -> Vec<Value> {
    let subtask = |points: Points, members: &mut dyn Iterator<Item = usize>| {
        json!([
            points,
            format!("({})$", Vec::from_iter(members.map(|number| format!("{number:03}"))).join("|"))
        ])
    };
    if !export.problem.has_points() {
        return vec![subtask(Points(100.0), &mut (0..export.cases.len()))];
    }
    let mut subtasks = Vec::new();
    for group in &export.problem.groups {
        let (points, members) = (group.points.unwrap_or_default(), export.members_of(group));
        if group.scoring == Aggregation::Min {
            subtasks.extend((!members.is_empty()).then(|| subtask(points, &mut members.into_iter())));
            continue;
        }
        let included = export.problem.groups.iter().filter(|other| group.includes.contains(&other.name));
        let included = Vec::from_iter(included.flat_map(|other| export.members_of(other)));
        let each = Points(points.0 / members.len() as f64);
        subtasks.extend(members.iter().map(|&own| subtask(each, &mut included.iter().copied().chain([own]))));
    }
    written.omit("the groups' names", "CMS numbers its subtasks, in the same order");
    subtasks
}

fn add_checker(export: &Export, written: &mut WrittenPackage) -> Result<(), PackageError> {
    let program = match &export.problem.checker {
        Checker::BuiltIn(Comparison::Tokens) => {
            written.omit(
                "the checker `tokens`",
                "CMS's own comparison is used, which also wants the same line breaks",
            );
            return Ok(());
        }
        Checker::BuiltIn(rule) => adapter::comparison(*rule)?,
        Checker::Program(tool) => adapter::as_testlib(export, tool, Role::Checker)?,
    };
    let extension = stem_and_extension(program.main()).1.to_owned();
    let mut program = adapter::as_cms_checker(program, export.problem.checker_points)?;
    program.files[0].0 = format!("checker.{extension}");
    written.add_program("check", &program);
    let compiler = if extension == "c" { "gcc" } else { "g++" };
    let build = format!("{compiler} -O2 -static -o check/checker check/checker.{extension}");
    written.omit(
        "check/checker",
        format!("CMS takes only a binary, and compares plainly without it; run `{build}`"),
    );
    Ok(())
}

fn add_solutions(export: &Export, task: &str, written: &mut WrittenPackage) -> Result<(), PackageError> {
    for grader in graders_of(export)? {
        let (main, extension) = (&grader.files[0].0, stem_and_extension(&grader.files[0].0).1);
        let extension = if grader.language == "cpp" { "cpp" } else { extension };
        written.tree.insert(format!("sol/grader.{extension}"), grader.files[0].1.clone());
        for (name, file) in &grader.files[1..] {
            written.tree.insert(format!("sol/{name}"), file.clone());
            if stem_and_extension(name).1 != "h" {
                written.omit(name, "beside a grader, CMS takes only headers that end in .h");
            }
        }
        match grader.language {
            "python3" if grader.module.as_deref() != Some(task) => {
                written.omit(main, format!("CMS calls a submission {task}.py; make the grader import that"))
            }
            "java" => written.omit(main, format!("CMS wants the classes to be called `grader` and `{task}`")),
            _ => {}
        }
    }
    for (place, solution) in export.solutions().enumerate() {
        let mut program = Program::of_solution(export, solution)?;
        if program.files.len() > 1 {
            written.omit(
                shown(&solution.path),
                "a solution for CMS is one file, so it is only in the side folder",
            );
            continue;
        }
        let extension = stem_and_extension(program.main()).1;
        if place == 0 && export.problem.reference.is_some() && extension != "java" {
            program.files[0].0 = format!("solution.{extension}");
        }
        written.add_solution(export, solution, "sol", &program);
    }
    Ok(())
}

fn add_documents(export: &Export, written: &mut WrittenPackage) -> Result<(), PackageError> {
    let statements = export.documents(STATEMENTS)?;
    let is_pdf = |(name, _): &&(String, File)| stem_and_extension(name).1 == "pdf";
    let pdf =
        statements.iter().filter(is_pdf).min_by_key(|(name, _)| !base_name(name).starts_with("problem"));
    for document @ (name, _) in &statements {
        let is_main = pdf.is_some_and(|(main, _)| main == name);
        written.add_document(
            STATEMENTS,
            document,
            format!("statement/{}", if is_main { "statement.pdf" } else { name }),
        );
    }
    written.usage = ["cmsImportTask", "--loader", "italy_yaml"].map(str::to_owned).to_vec();
    if pdf.is_none() {
        written.omit("the statement", "CMS takes only a PDF; put one in statement/statement.pdf");
        written.usage.push("--no-statement".to_owned());
    }
    written.usage.push(".".to_owned());
    for document @ (name, _) in &export.documents(ATTACHMENTS)? {
        written.add_document(ATTACHMENTS, document, written.free_name("att", &name.replace('/', "-")));
    }
    Ok(())
}

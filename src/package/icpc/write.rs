//! Writes a package in the legacy version, which every judge of the format reads.

use xxhash_rust::xxh3::xxh3_128;

use super::included::write_graders;
use super::write_data::add_cases;
use crate::compare::{Comparison, IcpcFlags};
use crate::package::adapter;
use crate::package::export::{Export, Observed};
use crate::package::graders::{Grader, graders_of, language_of};
use crate::package::program::Program;
use crate::package::statement_files::{ATTACHMENTS, STATEMENTS};
use crate::package::tree::File;
use crate::package::written::{Contents, ExportFormat, WrittenPackage};
use crate::package::yaml_values::quoted;
use crate::package::{PackageError, validator};
use crate::problem::{Checker, Convention, Expectation, PARTIAL_FOLDER, Solution, Tool, Verdict, shown};

const USUAL_MULTIPLIER: f64 = 5.0;
const ACCEPTS_ALL: &str =
    "/* The problem has no description and no validator. */\nint main(void) { return 42; }\n";

pub const EXPORT: ExportFormat = ExportFormat {
    name: "icpc",
    aliases: &["kattis"],
    title: "an ICPC package",
    help: "Kattis and DOMjudge",
    contents: Contents::JudgedProblem,
    write,
};

fn write(export: &Export, written: &mut WrittenPackage) -> Result<(), PackageError> {
    let name = export.destination.file_stem().unwrap_or_default().to_string_lossy();
    if !name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()) {
        written.omit(name, "judges want a package's name to be lower-case letters and digits; rename it");
    }
    let problem = export.problem;
    if problem.reads.is_some() || problem.writes.is_some() {
        return Err(PackageError::at(
            &problem.id,
            "the ICPC format has no named input or output files; export to polygon",
        ));
    }
    add_cases(export, written);
    add_input_validators(export, written)?;
    let mut validation = add_output_validator(export, written)?;
    if problem.has_points() {
        validation = with_scores(export, validation, written);
    }
    let graders = graders_of(export)?;
    write_graders(&graders, written);
    let slowest = add_submissions(export, &graders, written)?;
    let seconds = problem.limits.cpu.as_secs_f64();
    let megabytes = |size: crate::exec::ByteSize| size.0.div_ceil(1 << 20);
    // This version derives the limit from the slowest accepted solution. It should not come out above ours.
    let multiplier = ((seconds / slowest * 10.0).floor() / 10.0).clamp(1.0, USUAL_MULTIPLIER);
    let settings = format!(
        "name: {}\nuuid: {}\n{validation}limits:\n  memory: {}\n  output: {}\n  time_multiplier: {multiplier}\n",
        quoted(export.title()),
        uuid(export),
        megabytes(problem.limits.memory),
        megabytes(problem.limits.output),
    );
    written.tree.insert("problem.yaml", File::of(settings));
    written.tree.insert(".timelimit", File::of(format!("{seconds}\n")));
    add_documents(export, written)?;
    written.usage = vec!["verifyproblem".to_owned(), ".".to_owned()];
    Ok(())
}

/// Adds to the lines of `problem.yaml` that say how outputs are judged.
fn with_scores(export: &Export, validation: String, written: &mut WrittenPackage) -> String {
    let problem = export.problem;
    let judge =
        if let Checker::Program(tool) = &problem.checker { Some(tool) } else { problem.interactor.as_ref() };
    let says = |words: &[&str]| {
        let texts = judge
            .and_then(|tool| Program::of_tool(export, tool, "testlib.h").ok())
            .map(|it| it.files)
            .unwrap_or_default();
        let mut own =
            texts.iter().filter(|(name, _)| !name.ends_with(".h")).filter_map(|(_, file)| file.text().ok());
        own.any(|text| words.iter().any(|word| text.contains(word)))
    };
    let got_credit = export.observed.values().any(|observed| observed.got_credit);
    let is_icpc = judge.is_some_and(|tool| tool.convention == Convention::Icpc);
    let names_points = is_icpc && !says(&["score_multiplier"]) && (got_credit || says(&["score.txt"]));
    if !names_points && (got_credit || says(&["quitp", "_pc(", "score_multiplier"])) {
        written.omit(
            "the checker's partial points",
            "this version takes them only from score.txt, so each case gets all or none",
        );
    }
    let validation = if names_points { validation.replacen("custom", "custom score", 1) } else { validation };
    format!("type: scoring\ngrading:\n  show_test_data_groups: true\n{validation}")
}

fn add_documents(export: &Export, written: &mut WrittenPackage) -> Result<(), PackageError> {
    let statements = export.documents(STATEMENTS)?;
    for (area, folder, documents) in [
        (STATEMENTS, "problem_statement", &statements),
        (ATTACHMENTS, "attachments", &export.documents(ATTACHMENTS)?),
    ] {
        documents
            .iter()
            .for_each(|document| written.add_document(area, document, format!("{folder}/{}", document.0)));
    }
    if !statements.iter().any(|(name, _)| name.starts_with("problem.") && name.ends_with(".tex")) {
        written.tree.insert("problem_statement/problem.en.tex", File::of(statement(export)));
        let rest = if statements.is_empty() {
            "write the rest"
        } else {
            "the format wants its own LaTeX, and yours is beside it"
        };
        written
            .omit("the statement", format!("problem_statement/problem.en.tex holds only the title; {rest}"));
    }
    Ok(())
}

/// Of version 8, and the same at each export, since judges know a problem by it.
fn uuid(export: &Export) -> String {
    let hash = format!("{:032x}", xxh3_128(format!("{}\n{}", export.problem.id, export.title()).as_bytes()));
    format!("{}-{}-8{}-8{}-{}", &hash[..8], &hash[8..12], &hash[13..16], &hash[17..20], &hash[20..])
}

fn add_input_validators(export: &Export, written: &mut WrittenPackage) -> Result<(), PackageError> {
    let problem = export.problem;
    if let Some(spec) = &problem.spec {
        written
            .tree
            .insert("input_validators/description.cpp", File::of(validator::source(spec, Convention::Icpc)));
    }
    for tool in &problem.validators {
        let folder = written
            .free_name("input_validators", &tool.program.file_stem().unwrap_or_default().to_string_lossy());
        written.add_program(&folder, &adapter::icpc_validator(export, tool)?);
    }
    if !written.tree.has_folder("input_validators") {
        written.tree.insert("input_validators/accept_all.c", File::of(ACCEPTS_ALL));
        written.omit(
            "the input validator",
            "there is no description to make one from, so it accepts everything",
        );
    }
    Ok(())
}

/// Gives the lines of `problem.yaml` that say how outputs are judged.
fn add_output_validator(export: &Export, written: &mut WrittenPackage) -> Result<String, PackageError> {
    let flags_line = |flags: &str| {
        if flags.is_empty() { String::new() } else { format!("validator_flags: {}\n", quoted(flags)) }
    };
    let is_usable = |tool: &Tool| {
        tool.convention == Convention::Icpc
            && tool.args.iter().all(|word| word.split_whitespace().eq([&**word]))
    };
    let interactor = export.problem.interactor.as_ref();
    let (program, flags) = match (&export.problem.checker, interactor) {
        (Checker::BuiltIn(_), Some(tool)) | (Checker::Program(tool), None) if is_usable(tool) => {
            (Program::of_tool(export, tool, "")?, tool.args.join(" "))
        }
        (Checker::Program(checker), _) => {
            (adapter::icpc_output_validator(export, interactor, Some(checker))?, String::new())
        }
        (Checker::BuiltIn(_), Some(_)) => {
            (adapter::icpc_output_validator(export, interactor, None)?, String::new())
        }
        (Checker::BuiltIn(rule), None) => match default_validator_flags(*rule) {
            Some(flags) => return Ok(flags_line(&flags.to_string())),
            None => (adapter::comparison(*rule)?, String::new()),
        },
    };
    written.add_program("output_validators/validator", &program);
    Ok(format!(
        "validation: custom{}\n{}",
        if interactor.is_some() { " interactive" } else { "" },
        flags_line(&flags)
    ))
}

fn default_validator_flags(rule: Comparison) -> Option<IcpcFlags> {
    let sensitive = IcpcFlags { case_sensitive: true, ..IcpcFlags::default() };
    match rule {
        Comparison::Tokens => Some(sensitive),
        Comparison::Plain(_) => {
            rule.is_exact().then_some(IcpcFlags { space_change_sensitive: true, ..sensitive })
        }
        Comparison::Caseless => Some(IcpcFlags::default()),
        Comparison::Float(tolerance) => Some(IcpcFlags { tolerance, ..sensitive }),
        Comparison::Icpc(flags) => Some(flags),
    }
}

/// Gives the seconds of the slowest accepted one.
fn add_submissions(
    export: &Export,
    graders: &[Grader],
    written: &mut WrittenPackage,
) -> Result<f64, PackageError> {
    let mut slowest = 0.001_f64;
    for solution in export.solutions() {
        let observed = export.observed.get(&solution.path);
        match folder_for(solution, observed) {
            Ok(folder) => {
                let (mut program, place) =
                    (Program::of_solution(export, solution)?, format!("submissions/{folder}"));
                let grader =
                    graders.iter().find(|grader| Some(grader.language) == language_of(program.main()));
                if let Some(module) = grader.and_then(|grader| grader.module.as_ref()) {
                    // The grader imports each by one name, so each needs a folder.
                    let own = std::mem::replace(&mut program.files[0].0, format!("{module}.py"));
                    let name = if solution.path.is_dir() {
                        solution.path.file_name().unwrap_or_default().to_string_lossy().into()
                    } else {
                        own
                    };
                    written.add_folder(&place, &name, &program);
                    written.solutions += 1;
                } else {
                    written.add_solution(export, solution, &place, &program);
                }
                slowest = observed
                    .filter(|_| folder == "accepted")
                    .map_or(slowest, |observed| observed.seconds.max(slowest));
            }
            Err(reason) => {
                written.omit(shown(&solution.path), format!("{reason}, so it is only in the side folder"))
            }
        }
    }
    if !written.tree.has_folder("submissions/accepted") {
        written.omit("an accepted submission", "the format needs one that is accepted on every case");
    }
    Ok(slowest)
}

/// Judges hold a submission to its first failure, so that is what chooses its folder.
fn folder_for(solution: &Solution, observed: Option<&Observed>) -> Result<&'static str, &'static str> {
    let verdict = match (observed, &solution.expectation.expect[..]) {
        _ if solution.condition.is_some() => return Err("the format has no `where`"),
        (Some(observed), _) if !observed.is_as_expected => {
            return Err("on these cases it does not get its expected verdict");
        }
        (Some(observed), _) if observed.passes_a_subtask && !solution.expectation.must_pass() => {
            return Ok(PARTIAL_FOLDER);
        }
        (None, _) if solution.expectation == Expectation::partial() => return Ok(PARTIAL_FOLDER),
        (Some(observed), _) => observed.verdict,
        (None, &[only]) if solution.expectation.allow.is_empty() => only,
        (None, _) => return Err("it cannot be run here to choose among its verdicts"),
    };
    match verdict {
        Verdict::Accepted if solution.expectation.must_pass() => Ok("accepted"),
        Verdict::WrongAnswer => Ok("wrong_answer"),
        Verdict::TimeLimit if solution.expectation.must_fail() => Ok("time_limit_exceeded"),
        Verdict::RunTimeError | Verdict::MemoryLimit => Ok("run_time_error"),
        _ => Err("the format has no folder for its verdict"),
    }
}

fn statement(export: &Export) -> String {
    let escaped = |letter: char| match letter {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{letter}"),
        '\\' => "\\textbackslash{}".to_owned(),
        '~' => "\\textasciitilde{}".to_owned(),
        '^' => "\\textasciicircum{}".to_owned(),
        _ if letter.is_control() => " ".to_owned(),
        _ => letter.to_string(),
    };
    let title: String = export.title().chars().map(escaped).collect();
    let lines = export.problem.spec.iter().flat_map(|spec| spec.text().trim().lines());
    let description: String =
        lines.map(|line| format!("% {}\n", line.replace(char::is_control, " "))).collect();
    format!("\\problemname{{{title}}}\n\n\\section*{{Input}}\n{description}\n\\section*{{Output}}\n")
}

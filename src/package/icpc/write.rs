//! Writes a package in the legacy version, which every judge of the format reads.

use xxhash_rust::xxh3::xxh3_128;

use crate::compare::{Comparison, IcpcFlags};
use crate::package::adapter;
use crate::package::export::{Export, Observed};
use crate::package::program::Program;
use crate::package::tree::{File, stem_and_extension};
use crate::package::written::{Contents, ExportFormat, WrittenPackage, portable};
use crate::package::{PackageError, validator};
use crate::problem::{Checker, Convention, Solution, Tool, Verdict, shown};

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
    let validation = add_output_validator(export, written)?;
    let slowest = add_submissions(export, written)?;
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
    written.tree.insert("problem_statement/problem.en.tex", File::of(statement(export)));
    written.omit("the statement", "problem_statement/problem.en.tex holds only the title; write the rest");
    written.usage = vec!["verifyproblem".to_owned(), ".".to_owned()];
    Ok(())
}

/// Of version 8, and the same at each export, since judges know a problem by it.
fn uuid(export: &Export) -> String {
    let hash = format!("{:032x}", xxh3_128(format!("{}\n{}", export.problem.id, export.title()).as_bytes()));
    format!("{}-{}-8{}-8{}-{}", &hash[..8], &hash[8..12], &hash[13..16], &hash[17..20], &hash[20..])
}

/// A JSON string is a YAML one.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text.replace(char::is_control, " ")).to_string()
}

/// Numbered, since judges run cases in the order of their names.
fn add_cases(export: &Export, written: &mut WrittenPackage) {
    let (samples, secret): (Vec<_>, Vec<_>) = export.cases.iter().partition(|case| case.is_sample());
    for (folder, cases) in [("sample", &samples), ("secret", &secret)] {
        let width = cases.len().to_string().len();
        for (number, case) in (1..).zip(cases) {
            let own = portable(stem_and_extension(&case.name).0);
            let own = own.trim_start_matches(|letter: char| !letter.is_ascii_alphabetic());
            let hint = if own.is_empty() { String::new() } else { format!("-{own}") };
            let name = format!("data/{folder}/{number:0width$}{hint}");
            written.add_case(case, format!("{name}.in"), format!("{name}.ans"));
        }
    }
    if let (Some(case), []) = (samples.last(), &secret[..]) {
        written.tree.insert("data/secret/sample.in", case.input.clone());
        written.tree.insert("data/secret/sample.ans", case.answer.clone());
        written.omit("the secret cases", "there are only samples, so one of them stands in");
    }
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
fn add_submissions(export: &Export, written: &mut WrittenPackage) -> Result<f64, PackageError> {
    let mut slowest = 0.001_f64;
    for solution in export.solutions() {
        let observed = export.observed.get(&solution.path);
        match folder_for(solution, observed) {
            Ok(folder) => {
                written.add_solution(
                    export,
                    solution,
                    &format!("submissions/{folder}"),
                    &Program::of_solution(export, solution)?,
                );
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

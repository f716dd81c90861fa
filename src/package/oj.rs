//! Writes the `test/` folder that online-judge-tools reads.

use super::adapter::{self, Role};
use super::export::Export;
use super::program::Program;
use super::tree::File;
use super::written::{Contents, ExportFormat, WrittenPackage};
use super::{PackageError, validator};
use crate::compare::Comparison;
use crate::problem::{Checker, Convention};

pub const EXPORT: ExportFormat = ExportFormat {
    name: "oj",
    aliases: &[],
    title: "cases for online-judge-tools",
    help: "A test/ folder for online-judge-tools",
    contents: Contents::Cases,
    write,
};

fn write(export: &Export, written: &mut WrittenPackage) -> Result<(), PackageError> {
    let problem = export.problem;
    if problem.interactor.is_some() {
        return Err(PackageError::at(
            &problem.id,
            "`oj test` cannot judge an interactive problem; export to icpc or polygon",
        ));
    }
    let (samples, others): (Vec<_>, Vec<_>) = export.cases.iter().partition(|case| case.is_sample());
    for (prefix, cases) in [("sample", samples), ("secret", others)] {
        let width = cases.len().to_string().len();
        for (number, case) in (1..).zip(cases) {
            let name = format!("test/{prefix}-{number:0width$}");
            written.add_case(case, format!("{name}.in"), format!("{name}.out"));
        }
    }
    if let Some(spec) = &problem.spec {
        written.tree.insert("validator.cpp", File::of(validator::source(spec, Convention::Testlib)));
    }
    if problem.reads.is_some() || problem.writes.is_some() {
        written.omit("`reads` and `writes`", "oj gives a solution only the standard streams");
    }
    export.list_group_losses(false, written);
    if !problem.graders.is_empty() {
        written
            .omit("the graders", "oj runs a program that you have built, so only the side folder has them");
    }
    let limits = format!(
        "oj test -c ./a.out --tle {} --mle {}",
        problem.limits.cpu.as_secs_f64(),
        problem.limits.memory.0.div_ceil(1 << 20)
    );
    let rule = match &problem.checker {
        Checker::BuiltIn(rule) if rule.is_exact() => "--compare-mode exact-match",
        Checker::BuiltIn(Comparison::Tokens) => "--ignore-spaces-and-newlines",
        Checker::BuiltIn(rule) => add_judge(&adapter::comparison(*rule)?, written),
        Checker::Program(tool) => add_judge(&adapter::as_testlib(export, tool, Role::Checker)?, written),
    };
    written.usage = limits.split(' ').chain(rule.split(' ')).map(str::to_owned).collect();
    Ok(())
}

fn add_judge(program: &Program, written: &mut WrittenPackage) -> &'static str {
    written.add_program("judge", program);
    written.omit(
        format!("judge/{}", program.main()),
        "oj does not build a checker; make it into the program judge/check",
    );
    "--judge-command judge/check"
}

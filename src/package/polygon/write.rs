//! Writes a full Polygon package: every test is there, with its answer.

use super::descriptor::{
    Assets, DESCRIPTOR, Descriptor, FileEntry, Files, Groups, Judging, Name, Named, Names, ProgramEntry,
    Test, Tests, Testset, Uses,
};
use super::{documents, points, tags};
use crate::compare::Comparison;
use crate::package::adapter::{self, Role};
use crate::package::export::Export;
use crate::package::graders::graders_of;
use crate::package::program::Program;
use crate::package::tree::{File, stem_and_extension};
use crate::package::written::{Contents, ExportFormat, WrittenPackage};
use crate::package::{PackageError, id_from, validator};
use crate::problem::{Checker, CheckerPoints, Convention, Expectation, Solution, Tool, shown};

/// For an interactor that has the last word.
const ACCEPTS_ALL: &str = "// The interactor has judged the solution already.\nint main() {}\n";

pub const EXPORT: ExportFormat = ExportFormat {
    name: "polygon",
    aliases: &[],
    title: "a Polygon package",
    help: "A full package, as Codeforces' Polygon writes them",
    contents: Contents::Problem,
    write,
};

fn write(export: &Export, written: &mut WrittenPackage) -> Result<(), PackageError> {
    let problem = export.problem;
    let judging = Judging {
        input_file: problem.reads.clone().unwrap_or_default(),
        output_file: problem.writes.clone().unwrap_or_default(),
        run_count: String::new(),
        gives_percent: if problem.checker_points == CheckerPoints::Percent { "true" } else { "" }.to_owned(),
        testset: vec![testset(export, written)],
    };
    export.list_group_losses(problem.has_points(), written);
    let has_judge = matches!(problem.checker, Checker::Program(_)) || problem.interactor.is_some();
    if problem.has_points() && has_judge && problem.checker_points == CheckerPoints::Share {
        written.omit(
            "a checker's share of the points",
            "Polygon takes the number in `quitp` for points; see `checker_points`",
        );
    }
    if problem.groups.iter().any(|group| group.validator_args.is_some()) {
        written
            .omit("the groups' `validator_args`", "Polygon passes a validator `--group NAME` in their place");
    }
    let mut jury = JuryFiles { export, written, files: Files::default() };
    jury.add_graders()?;
    let (mut assets, files) = (jury.assets()?, jury.files);
    assets.solutions.solution = solutions(export, written)?;
    let mut descriptor = Descriptor {
        statements: Default::default(),
        revision: "1".to_owned(),
        short_name: id_from(&problem.id).to_lowercase(),
        names: Names {
            name: vec![Name { language: "english".to_owned(), value: export.title().to_owned() }],
        },
        judging,
        files,
        assets,
    };
    documents::write(export, &mut descriptor, written)?;
    written.tree.insert(DESCRIPTOR, File::of(descriptor.to_xml()?));
    Ok(())
}

fn testset(export: &Export, written: &mut WrittenPackage) -> Testset {
    let (mut tests, (placed, groups)) = (Vec::new(), points::write_groups(export));
    for (number, (place, group, points)) in (1..).zip(placed) {
        let case = &export.cases[place];
        written.add_case(case, format!("tests/{number:02}"), format!("tests/{number:02}.a"));
        tests.push(Test {
            description: case.name.clone(),
            method: "manual".to_owned(),
            sample: if case.is_sample() && group.is_empty() { "true" } else { "" }.to_owned(),
            group,
            points,
            ..Test::default()
        });
    }
    let limits = export.problem.limits;
    Testset {
        name: "tests".to_owned(),
        time_limit: Some(limits.cpu.as_millis().to_string()),
        memory_limit: Some(limits.memory.0.to_string()),
        test_count: tests.len(),
        input_path_pattern: Some("tests/%02d".to_owned()),
        answer_path_pattern: Some("tests/%02d.a".to_owned()),
        tests: Tests { test: tests },
        groups: Groups { group: groups },
    }
}

/// The jury's programs, as they are put in `files/`.
struct JuryFiles<'a> {
    export: &'a Export<'a>,
    written: &'a mut WrittenPackage,
    files: Files,
}

impl JuryFiles<'_> {
    fn assets(&mut self) -> Result<Assets, PackageError> {
        let problem = self.export.problem;
        let mut name = "";
        let source = match &problem.checker {
            Checker::Program(tool) => self.tool(tool, Role::Checker)?,
            Checker::BuiltIn(_) if problem.interactor.is_some() => {
                self.add(&Program::of_text("check.cpp", ACCEPTS_ALL))?
            }
            Checker::BuiltIn(rule) => {
                if *rule == Comparison::Tokens {
                    name = "std::wcmp.cpp";
                }
                self.add(&adapter::comparison(*rule)?)?
            }
        };
        let mut assets = Assets::default();
        assets.checker.push(ProgramEntry { name: name.to_owned(), kind: "testlib".to_owned(), ..source });
        if let Some(tool) = &problem.interactor {
            assets.interactor.push(self.tool(tool, Role::Interactor)?);
        }
        let validators = &mut assets.validators.validator;
        if let Some(spec) = &problem.spec {
            validators.push(
                self.add(&Program::of_text(
                    "description.cpp",
                    &validator::source(spec, Convention::Testlib),
                ))?,
            );
        }
        for tool in &problem.validators {
            match self.tool(tool, Role::Validator) {
                Ok(source) => validators.push(source),
                Err(error) => {
                    self.written.omit("a validator", format!("{error}; it is only in the side folder"))
                }
            }
        }
        Ok(assets)
    }

    fn add_graders(&mut self) -> Result<(), PackageError> {
        let named =
            |names: &[&str]| Vec::from_iter(names.iter().map(|name| Named { name: name.to_string() }));
        for grader in graders_of(self.export)? {
            let (for_types, stages): (_, &[_]) = match grader.language {
                "python3" => ("python.*".to_owned(), &["compile", "run"]),
                "c" | "cpp" => (format!("{}.*", grader.language), &["compile"]),
                other => (format!("{other}*"), &["compile"]),
            };
            for (name, file) in grader.files {
                self.written.tree.insert(format!("files/{name}"), file);
                self.files.resources.file.push(FileEntry {
                    path: format!("files/{name}"),
                    kind: source_type(&name, None).unwrap_or_default().to_owned(),
                    for_types: for_types.clone(),
                    stages: Uses { stage: named(stages), ..Uses::default() },
                    assets: Uses { asset: named(&["solution"]), ..Uses::default() },
                });
            }
        }
        Ok(())
    }

    fn tool(&mut self, tool: &Tool, role: Role) -> Result<ProgramEntry, PackageError> {
        let program = adapter::as_testlib(self.export, tool, role)?;
        if tool.convention == Convention::Icpc {
            self.written.omit(
                shown(&tool.program),
                "it is adapted to testlib's convention in a way that needs Linux",
            );
        }
        self.add(&program)
    }

    /// The program's other files become resources.
    fn add(&mut self, program: &Program) -> Result<ProgramEntry, PackageError> {
        let kind = source_type(program.main(), None)
            .ok_or_else(|| PackageError::at(program.main(), "Polygon has no such language"))?;
        let path = self.written.free_name("files", program.main());
        self.written.tree.insert(&path, program.files[0].1.clone());
        for (name, file) in &program.files[1..] {
            let resource = format!("files/{name}");
            if !self.written.tree.has(&resource) {
                self.written.tree.insert(&resource, file.clone());
                self.files.resources.file.push(FileEntry { path: resource, ..FileEntry::default() });
            }
        }
        let source = FileEntry { path, kind: kind.to_owned(), ..FileEntry::default() };
        self.files.executables.executable.push(ProgramEntry::of(source.clone()));
        Ok(ProgramEntry::of(source))
    }
}

fn solutions(export: &Export, written: &mut WrittenPackage) -> Result<Vec<ProgramEntry>, PackageError> {
    let (mut entries, mut has_main) = (Vec::new(), false);
    for solution in export.solutions() {
        let program = Program::of_solution(export, solution)?;
        let kind = source_type(program.main(), solution.language.as_deref())
            .ok_or("Polygon does not have its language");
        let is_one_file = (program.files.len() == 1).then_some(()).ok_or("a solution in Polygon is one file");
        match is_one_file.and(tag_for(solution)).and_then(|tag| Ok((tag, kind?))) {
            Ok((tag, kind)) => {
                let path = written.add_solution(export, solution, "solutions", &program);
                let path = if written.tree.has(&path) { path } else { format!("{path}/{}", program.main()) };
                let tag =
                    if tag == "accepted" && !std::mem::replace(&mut has_main, true) { "main" } else { tag };
                let source = FileEntry { path, kind: kind.to_owned(), ..FileEntry::default() };
                entries.push(ProgramEntry { tag: tag.to_owned(), ..ProgramEntry::of(source) });
            }
            Err(reason) => {
                written.omit(shown(&solution.path), format!("{reason}, so it is only in the side folder"))
            }
        }
    }
    Ok(entries)
}

fn tag_for(solution: &Solution) -> Result<&'static str, &'static str> {
    let own = &solution.expectation;
    if solution.condition.is_some() {
        return Err("the format has no `where`");
    }
    if *own == Expectation::partial() {
        return Ok("rejected");
    }
    let in_groups = solution.group_expectations.values();
    let must_fail = own.must_fail() || in_groups.clone().any(|expectation| expectation.must_fail());
    let possible: Vec<_> = in_groups
        .chain([own])
        .flat_map(|expectation| expectation.expect.iter().chain(&expectation.allow))
        .collect();
    let builds = own.expect != [crate::problem::Verdict::CompileError];
    let fitting = tags().into_iter().find(|(_, tag)| {
        builds && tag.must_fail() == must_fail && possible.iter().all(|&&verdict| tag.permits(verdict))
    });
    fitting.map(|(name, _)| name).ok_or("the format has no tag for its verdicts")
}

fn source_type(name: &str, language: Option<&str>) -> Option<&'static str> {
    Some(match (stem_and_extension(name).1, language) {
        // The 64-bit compiler, since the validator needs 128-bit integers.
        ("cpp" | "cc" | "cxx" | "c++" | "C", _) => "cpp.gcc13-64-winlibs-g++20",
        ("c", _) => "c.gcc",
        ("py2", _) | (_, Some("python2")) => "python.2",
        (_, Some("pypy")) => "python.pypy3-64",
        ("py", _) => "python.3",
        ("java", _) => "java21",
        ("kt", _) => "kotlin19",
        ("rs", _) => "rust",
        ("go", _) => "go",
        _ => return None,
    })
}

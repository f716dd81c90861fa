//! Writes a full Polygon package: every test is there, with its answer.

use super::xml::Element;
use super::{DESCRIPTOR, tags};
use crate::package::adapter::{self, Role};
use crate::package::export::{Export, Written};
use crate::package::program::Program;
use crate::package::tree::{File, stem_and_extension};
use crate::package::{PackageError, id_from, validator};
use crate::problem::{Checker, Comparison, Convention, Solution, Tool, shown};

/// For an interactor that has the last word.
const ACCEPTS_ALL: &str = "// The interactor has judged the solution already.\nint main() {}\n";

pub fn write(export: &Export, written: &mut Written) -> Result<(), PackageError> {
    let problem = export.problem;
    let name = Element::new("name").with("language", "english").with("value", export.title());
    let judging = Element::new("judging")
        .with("input-file", problem.reads.as_deref().unwrap_or_default())
        .with("output-file", problem.writes.as_deref().unwrap_or_default())
        .holding([testset(export, written)]);
    let mut jury = Jury { export, written, resources: Vec::new(), executables: Vec::new() };
    let mut assets = jury.assets()?;
    let resources = jury.resources.iter().map(|path| Element::new("file").with("path", path));
    let files =
        [Element::new("resources").holding(resources), Element::new("executables").holding(jury.executables)];
    assets.push(Element::new("solutions").holding(solutions(export, written)?));
    let descriptor = Element::new("problem")
        .with("revision", 1)
        .with("short-name", id_from(&problem.id).to_lowercase())
        .holding([
            Element::new("names").holding([name]),
            judging,
            Element::new("files").holding(files),
            Element::new("assets").holding(assets),
        ]);
    written.tree.insert(DESCRIPTOR, File::of(descriptor.document()));
    Ok(())
}

fn testset(export: &Export, written: &mut Written) -> Element {
    let mut tests = Vec::new();
    for (number, case) in (1..).zip(&export.cases) {
        written.add_case(case, format!("tests/{number:02}"), format!("tests/{number:02}.a"));
        let test = Element::new("test").with("description", &case.name).with("method", "manual");
        tests.push(if case.is_sample() { test.with("sample", true) } else { test });
    }
    let limits = export.problem.limits;
    Element::new("testset").with("name", "tests").holding([
        Element::with_text("time-limit", limits.cpu.as_millis()),
        Element::with_text("memory-limit", limits.memory.0),
        Element::with_text("test-count", tests.len()),
        Element::with_text("input-path-pattern", "tests/%02d"),
        Element::with_text("answer-path-pattern", "tests/%02d.a"),
        Element::new("tests").holding(tests),
    ])
}

/// The jury's programs, as they are put in `files/`.
struct Jury<'a> {
    export: &'a Export<'a>,
    written: &'a mut Written,
    resources: Vec<String>,
    executables: Vec<Element>,
}

impl Jury<'_> {
    fn assets(&mut self) -> Result<Vec<Element>, PackageError> {
        let problem = self.export.problem;
        let mut checker = Element::new("checker");
        let source = match &problem.checker {
            Checker::Program(tool) => self.tool(tool, Role::Checker)?,
            Checker::BuiltIn(_) if problem.interactor.is_some() => {
                self.add(&Program::of_text("check.cpp", ACCEPTS_ALL))?
            }
            Checker::BuiltIn(rule) => {
                if *rule == Comparison::Tokens {
                    checker = checker.with("name", "std::wcmp.cpp");
                }
                self.add(&adapter::comparison(*rule))?
            }
        };
        let mut assets = vec![checker.with("type", "testlib").holding([source])];
        if let Some(tool) = &problem.interactor {
            assets.push(Element::new("interactor").holding([self.tool(tool, Role::Interactor)?]));
        }
        let mut validators = Vec::new();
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
        assets.push(
            Element::new("validators")
                .holding(validators.into_iter().map(|source| Element::new("validator").holding([source]))),
        );
        Ok(assets)
    }

    fn tool(&mut self, tool: &Tool, role: Role) -> Result<Element, PackageError> {
        let program = adapter::as_testlib(self.export, tool, role)?;
        if tool.convention == Convention::Icpc {
            self.written.omit(
                shown(&tool.program),
                "it is adapted to testlib's convention in a way that needs Linux",
            );
        }
        self.add(&program)
    }

    /// Gives its `<source>`. The program's other files become resources.
    fn add(&mut self, program: &Program) -> Result<Element, PackageError> {
        let kind = source_type(program.main(), None)
            .ok_or_else(|| PackageError::at(program.main(), "Polygon has no such language"))?;
        let path = self.written.free_name("files", program.main());
        self.written.tree.insert(&path, program.files[0].1.clone());
        for (name, file) in &program.files[1..] {
            let resource = format!("files/{name}");
            if !self.written.tree.has(&resource) {
                self.written.tree.insert(&resource, file.clone());
                self.resources.push(resource);
            }
        }
        let source = || Element::new("source").with("path", &path).with("type", kind);
        self.executables.push(Element::new("executable").holding([source()]));
        Ok(source())
    }
}

fn solutions(export: &Export, written: &mut Written) -> Result<Vec<Element>, PackageError> {
    let (mut elements, mut has_main) = (Vec::new(), false);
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
                let source = Element::new("source").with("path", path).with("type", kind);
                elements.push(Element::new("solution").with("tag", tag).holding([source]));
            }
            Err(reason) => {
                written.omit(shown(&solution.path), format!("{reason}, so it is only in the side folder"))
            }
        }
    }
    Ok(elements)
}

fn tag_for(solution: &Solution) -> Result<&'static str, &'static str> {
    let own = &solution.expectation;
    if solution.condition.is_some() {
        return Err("the format has no `where`");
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

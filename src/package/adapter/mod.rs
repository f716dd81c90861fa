//! Makes the jury's programs follow the convention of the format that they are exported to.

use super::PackageError;
use super::export::Export;
use super::program::Program;
use super::tree::{File, stem_and_extension};
use super::validator::c_string;
use crate::compare::{Comparison, Tolerance, Unit};
use crate::problem::{CheckerPoints, Convention, Tool, shown};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Checker,
    Interactor,
    Validator,
}

/// Testlib's statuses for a wrong output, and its message, as the ICPC convention has them.
const RULING: &str =
    "case $? in\n    0) exit 42 ;;\n    1 | 2 | 4 | 7 | 8) exit 43 ;;\n    *) exit 1 ;;\nesac\n";

/// A stand-alone checker for a built-in rule. It follows either convention.
pub fn comparison(rule: Comparison) -> Result<Program, PackageError> {
    let none = Tolerance::default();
    let (unit, ignores_case, tolerance) = match rule {
        Comparison::Tokens => (Unit::Tokens, false, none),
        Comparison::Plain(plain) => {
            let refusal = || {
                PackageError::at(
                    format!("the checker {rule}"),
                    "it cannot be exported; give a checker program",
                )
            };
            (plain.exported_as.ok_or_else(refusal)?, false, none)
        }
        Comparison::Caseless => (Unit::Tokens, true, none),
        Comparison::Float(tolerance) => (Unit::Tokens, false, tolerance.widened()),
        Comparison::Icpc(flags) => (
            if flags.space_change_sensitive { Unit::TokensAndSpaces } else { Unit::Tokens },
            !flags.case_sensitive,
            flags.tolerance,
        ),
    };
    let [absolute, relative] = [tolerance.absolute, tolerance.relative].map(|bound| bound.unwrap_or(-1.0));
    let main = format!(
        "\n// {rule}\nint main(int count, char** arguments) {{ \
         return check(count, arguments, {{{unit:?}, {ignores_case}, {absolute:e}, {relative:e}}}); }}\n"
    );
    Ok(Program::of_text("compare.cpp", &(include_str!("compare.cpp").to_owned() + &main)))
}

/// `tool` in testlib's convention, with no arguments of its own.
pub fn as_testlib(export: &Export, tool: &Tool, role: Role) -> Result<Program, PackageError> {
    let mut program = Program::of_tool(export, tool, "testlib.h")?;
    let refuse = |reason| Err(PackageError::at(shown(&tool.program), reason));
    if tool.convention == Convention::Testlib {
        return if tool.args.is_empty() {
            Ok(program)
        } else {
            refuse("this format gives a program no `args`")
        };
    }
    if !program.is_c_family() {
        return refuse("it follows the ICPC convention, and only C and C++ can be adapted to testlib's");
    }
    let arguments: String = tool.args.iter().map(|word| c_string(word) + ", ").collect();
    let letter = match role {
        Role::Checker => 'c',
        Role::Interactor => 'i',
        Role::Validator => 'v',
    };
    let addition = format!(
        "\n#define REFUTE_ROLE '{letter}'\n#define REFUTE_ARGUMENTS {arguments}\n{}",
        include_str!("as_testlib.c")
    );
    program.files[0].1 = File::of([program.files[0].1.bytes()?, addition.into_bytes()].concat());
    Ok(program)
}

/// `program` follows testlib's convention.
pub fn as_cms_checker(mut program: Program, points: CheckerPoints) -> Result<Program, PackageError> {
    if !program.is_c_family() {
        return Err(PackageError::at(
            program.main(),
            "CMS takes a checker as a binary, so write it in C or C++",
        ));
    }
    if points == CheckerPoints::Points {
        let reason =
            "it gives points, and CMS takes a share of them; make it give that, and drop `checker_points`";
        return Err(PackageError::at(program.main(), reason));
    }
    let full = if points == CheckerPoints::Percent { 100 } else { 1 };
    let addition = format!("\n#define REFUTE_FULL_POINTS {full}\n{}", include_str!("as_cms.c"));
    program.files[0].1 = File::of([program.files[0].1.bytes()?, addition.into_bytes()].concat());
    Ok(program)
}

/// An input validator in the ICPC convention. It has its own arguments, unless a group gives it others.
pub fn icpc_validator(export: &Export, tool: &Tool) -> Result<Program, PackageError> {
    if tool.convention == Convention::Icpc && tool.args.is_empty() {
        return Program::of_tool(export, tool, "");
    }
    let mut scripted = Scripted::default();
    let call = if export.problem.groups.iter().any(|group| group.validator_args.is_some()) {
        let own = shlex::try_join(tool.args.iter().map(String::as_str)).unwrap_or_default();
        let call = scripted.add(export, &Tool { args: Vec::new(), ..tool.clone() }, "validator", "\"$@\"")?;
        scripted.preamble = format!("[ $# -gt 0 ] || set -- {own}\n");
        call
    } else {
        scripted.add(export, tool, "validator", "")?
    };
    if tool.convention == Convention::Icpc && tool.program.is_dir() {
        scripted.preamble += "here=$(cd \"$here\" && pwd) && cd \"$here\"/validator || exit 1\n";
    }
    Ok(scripted.running(&match tool.convention {
        Convention::Icpc => format!("exec {call}\n"),
        Convention::Testlib => format!("{call} && exit 42\nexit 43\n"),
    }))
}

/// An output validator in the ICPC convention, made of a checker, an interactor or both.
pub fn icpc_output_validator(
    export: &Export,
    interactor: Option<&Tool>,
    checker: Option<&Tool>,
) -> Result<Program, PackageError> {
    let mut scripted = Scripted::default();
    let is_icpc = |tool: &Tool| tool.convention == Convention::Icpc;
    let messages = "2>>\"$3/judgemessage.txt\"";
    let first = match interactor {
        Some(tool) if is_icpc(tool) => format!(
            "{}\nruling=$?\n[ $ruling = 42 ] || exit $ruling\n: >\"$3/output\"",
            scripted.add(export, tool, "interactor", "\"$1\" \"$2\" \"$3\"")?
        ),
        Some(tool) => {
            format!("{} {messages}", scripted.add(export, tool, "interactor", "\"$1\" \"$3/output\" \"$2\"")?)
        }
        None => "cat >\"$3/output\"".to_owned(),
    };
    Ok(match checker {
        Some(tool) if is_icpc(tool) => {
            let call = scripted.add(export, tool, "checker", "\"$1\" \"$2\" \"$3\"")?;
            scripted.running(&format!("{first} &&\nexec {call} <\"$3/output\"\n{RULING}"))
        }
        Some(tool) => {
            let call = scripted.add(export, tool, "checker", "\"$1\" \"$3/output\" \"$2\"")?;
            scripted.running(&format!("{first} &&\n{call} {messages}\n{RULING}"))
        }
        None => scripted.running(&format!("{first}\n{RULING}")),
    })
}

/// A folder with the `build` and `run` scripts that the ICPC format allows.
#[derive(Default)]
struct Scripted {
    files: Vec<(String, File)>,
    build: String,
    /// The first commands of `run`.
    preamble: String,
}

impl Scripted {
    /// Puts the tool in `folder`, and gives the command that calls it with `files` and its own arguments.
    fn add(
        &mut self,
        export: &Export,
        tool: &Tool,
        folder: &str,
        files: &str,
    ) -> Result<String, PackageError> {
        let program = Program::of_tool(export, tool, "")?;
        let refuse = |reason| PackageError::at(shown(&tool.program), reason);
        let quoted = |word: &str| {
            shlex::try_quote(word).map(String::from).map_err(|_| refuse("an argument holds a NUL"))
        };
        let (stem, extension) = stem_and_extension(program.main());
        let same_kind = program.files.iter().filter(|(name, _)| stem_and_extension(name).1 == extension);
        let units =
            same_kind.map(|(name, _)| quoted(&format!("{folder}/{name}"))).collect::<Result<Vec<_>, _>>()?;
        let (main, all, binary) = (&units[0], units.join(" "), format!("\"$here\"/{folder}.bin"));
        let (build, run) = match extension {
            "c" => (format!("gcc -O2 -o {folder}.bin {all} -lm"), binary),
            _ if program.is_c_family() => (format!("g++ -O2 -std=gnu++20 -o {folder}.bin {all}"), binary),
            "rs" => (format!("rustc -O --edition 2021 --crate-name main -o {folder}.bin {main}"), binary),
            "java" => (
                format!("javac -encoding UTF-8 {all}"),
                format!("java -cp \"$here\"/{folder} {}", quoted(stem)?),
            ),
            "py" => (String::new(), format!("python3 \"$here\"/{main}")),
            "js" => (String::new(), format!("node \"$here\"/{main}")),
            "sh" => (String::new(), format!("sh \"$here\"/{main}")),
            _ => {
                return Err(refuse(
                    "only C, C++, Rust, Java, Python, JavaScript and shell can be adapted to the ICPC convention",
                ));
            }
        };
        self.build += &format!("{build}\n");
        self.files.extend(program.files.into_iter().map(|(name, file)| (format!("{folder}/{name}"), file)));
        let arguments = tool.args.iter().map(|word| quoted(word)).collect::<Result<Vec<_>, _>>()?;
        Ok(format!("{run} {files} {}", arguments.join(" ")).trim_end().to_owned())
    }

    fn running(mut self, commands: &str) -> Program {
        let run = format!(
            "#!/bin/sh\n# Written by refute, to follow the ICPC convention.\nhere=$(dirname \"$0\")\n{}{commands}",
            self.preamble
        );
        let build = format!("#!/bin/sh\nset -e\ncd \"$(dirname \"$0\")\"\n{}chmod +x run\n", self.build);
        self.files.splice(
            0..0,
            [("run".to_owned(), File::script(&run)), ("build".to_owned(), File::script(&build))],
        );
        Program { files: self.files, is_unchanged: false }
    }
}

//! The commands that print something to start from: `describe` and `template`.

use std::path::PathBuf;

use clap::{Args, ValueEnum};
use serde_json::json;

use super::context::Context;
use super::select_problem::{Named, Need};
use super::status::Status;
use crate::report;
use crate::workflow::{self, SetupError};

/// Print the description of the input that a statement or a validator gives
#[derive(Args)]
#[command(after_help = "Examples:
  refute describe --statement problem.html > input.spec
  refute describe --validator validator.cpp 1.in 2.in
  refute describe hello                  an imported problem, from its validator and its cases")]
pub struct DescribeArguments {
    /// The problem's id, or valid inputs for the validator [default: the stored cases]
    #[arg(value_name = "ID|SAMPLE")]
    files: Vec<PathBuf>,
}

/// Print a short checker, interactor, generator or validator that works as it is
#[derive(Args)]
#[command(after_help = "Examples:
  refute template checker > check.cpp
  refute template generator --language python > gen.py")]
pub struct TemplateArguments {
    /// What the program is for
    role: Role,
}

#[derive(Clone, Copy, ValueEnum)]
enum Role {
    Checker,
    Interactor,
    Generator,
    Validator,
}

pub fn describe(context: &Context, arguments: &DescribeArguments) -> Result<Status, SetupError> {
    let Named { id, files } = context.named(&arguments.files)?;
    let need = if context.flags.settings.validator.is_some() { Need::Nothing } else { Need::Inputs };
    let problem = context.problem_for(id.as_deref(), None, need)?;
    let terminal = context.terminal(None);
    let outcome = workflow::describe(&context.session(context.options(None), &terminal), &problem, &files);
    terminal.clear();
    let described = outcome?;
    context.print(true, &described, || {
        report::print_bytes(format!("{}\n", described.description.trim_end()).as_bytes())
    })?;
    Ok(Status::AsExpected)
}

pub fn template(context: &Context, arguments: &TemplateArguments) -> Result<Status, SetupError> {
    macro_rules! in_each_language {
        ($role:literal) => {
            [
                include_str!(concat!("templates/", $role, ".cpp")),
                include_str!(concat!("templates/", $role, ".py")),
            ]
        };
    }
    let [cpp, python] = match arguments.role {
        Role::Checker => in_each_language!("checker"),
        Role::Interactor => in_each_language!("interactor"),
        Role::Generator => in_each_language!("generator"),
        Role::Validator => in_each_language!("validator"),
    };
    let source = match &*context.flags.language.as_deref().unwrap_or("cpp").to_lowercase() {
        "cpp" | "c++" => cpp,
        "python" | "py" | "python3" | "pypy" => python,
        other => {
            return Err(SetupError::Usage(format!(
                "there is no template in `{other}`; there are cpp and python"
            )));
        }
    };
    context.print(true, &json!({ "source": source }), || report::print_bytes(source.as_bytes()))?;
    Ok(Status::AsExpected)
}

//! Arguments to a workflow call, results to an exit status.

pub fn main() -> std::process::ExitCode {
    std::process::ExitCode::from(2)
}

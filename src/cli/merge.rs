//! The command `merge`.
use super::flags::Flags;
use super::status::Status;
use crate::workflow::SetupError;
use clap::Args;
#[derive(Args)]
pub struct MergeArguments {}
pub fn merge(_: &Flags, _: &MergeArguments) -> Result<Status, SetupError> {
    Err(SetupError::Usage("this command is not built yet".to_owned()))
}

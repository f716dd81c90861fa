//! The commands `gen`, `audit`, `slow`.
use super::flags::Flags;
use super::status::Status;
use crate::workflow::SetupError;
use clap::Args;
#[derive(Args)]
pub struct GenArguments {}
pub fn generate(_: &Flags, _: &GenArguments) -> Result<Status, SetupError> {
    Err(SetupError::Usage("this command is not built yet".to_owned()))
}
#[derive(Args)]
pub struct AuditArguments {}
pub fn audit(_: &Flags, _: &AuditArguments) -> Result<Status, SetupError> {
    Err(SetupError::Usage("this command is not built yet".to_owned()))
}
#[derive(Args)]
pub struct SlowArguments {}
pub fn slow(_: &Flags, _: &SlowArguments) -> Result<Status, SetupError> {
    Err(SetupError::Usage("this command is not built yet".to_owned()))
}

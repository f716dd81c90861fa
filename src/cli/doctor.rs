//! The command `doctor`.
use super::flags::Flags;
use super::status::Status;
use crate::workflow::SetupError;
use clap::Args;
#[derive(Args)]
pub struct DoctorArguments {}
pub fn doctor(_: &Flags, _: &DoctorArguments) -> Result<Status, SetupError> {
    Err(SetupError::Usage("this command is not built yet".to_owned()))
}

//! The commands `import`, `export`, `init`, `listen`.
use super::flags::Flags;
use super::status::Status;
use crate::workflow::SetupError;
use clap::Args;
#[derive(Args)]
pub struct ImportArguments {}
pub fn import(_: &Flags, _: &ImportArguments) -> Result<Status, SetupError> {
    Err(SetupError::Usage("this command is not built yet".to_owned()))
}
#[derive(Args)]
pub struct ExportArguments {}
pub fn export(_: &Flags, _: &ExportArguments) -> Result<Status, SetupError> {
    Err(SetupError::Usage("this command is not built yet".to_owned()))
}
#[derive(Args)]
pub struct InitArguments {}
pub fn init(_: &Flags, _: &InitArguments) -> Result<Status, SetupError> {
    Err(SetupError::Usage("this command is not built yet".to_owned()))
}
#[derive(Args)]
pub struct ListenArguments {}
pub fn listen(_: &Flags, _: &ListenArguments) -> Result<Status, SetupError> {
    Err(SetupError::Usage("this command is not built yet".to_owned()))
}

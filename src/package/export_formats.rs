//! The formats that a problem can be exported to.

use super::export::Export;
use super::written::{ExportFormat, WrittenPackage};
use super::{PackageError, side_folder};

pub const EXPORT_FORMATS: &[ExportFormat] =
    &[super::icpc::EXPORT, super::polygon::EXPORT, super::cms::EXPORT, super::oj::EXPORT];

pub fn write_package(format: &ExportFormat, export: &Export) -> Result<WrittenPackage, PackageError> {
    let mut written = WrittenPackage::default();
    (format.write)(export, &mut written)?;
    if export.solutions().any(|solution| solution.entrypoint.is_some()) {
        written.omit(
            "`entrypoint`",
            "a judge starts at the usual file or class, and only the side folder has that setting",
        );
    }
    side_folder::add(export, &mut written)?;
    written.save(export.destination)?;
    Ok(written)
}

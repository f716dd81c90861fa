//! The formats that a problem can be exported to.

use super::export::Export;
use super::written::{ExportFormat, WrittenPackage};
use super::{PackageError, side_folder};

pub const EXPORT_FORMATS: &[ExportFormat] = &[super::icpc::EXPORT, super::polygon::EXPORT, super::oj::EXPORT];

pub fn write_package(format: &ExportFormat, export: &Export) -> Result<WrittenPackage, PackageError> {
    let mut written = WrittenPackage::default();
    (format.write)(export, &mut written)?;
    side_folder::add(export, &mut written)?;
    written.save(export.destination)?;
    Ok(written)
}

//! Every valid input, smallest first.
use crate::spec::Spec;
pub struct Enumeration;
impl Iterator for Enumeration {
    type Item = Vec<u8>;
    fn next(&mut self) -> Option<Vec<u8>> {
        None
    }
}
impl Enumeration {
    pub fn finished(&self) -> bool {
        false
    }
}
pub fn enumerate(_: &Spec) -> Enumeration {
    Enumeration
}
pub fn count_inputs(_: &Spec, _: u64) -> Option<u64> {
    None
}

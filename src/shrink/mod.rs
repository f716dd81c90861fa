//! Smaller inputs, given a yes/no question.
pub struct Stop;
pub struct Shrunk {
    pub text: Vec<u8>,
    pub finished: bool,
}
pub trait Oracle {
    fn first_failing(&mut self, candidates: &[&[u8]]) -> Result<Option<usize>, Stop>;
    fn improved(&mut self, pass: &'static str, text: &[u8]);
}
pub fn shrink(g: &crate::input::search::Generator, i: crate::input::Input, _: &mut dyn Oracle) -> Shrunk {
    let mut text = vec![];
    crate::input::write(g.spec(), &i, &mut text);
    Shrunk { text, finished: true }
}
pub fn shrink_text(t: &[u8], _: &mut dyn Oracle) -> Shrunk {
    Shrunk { text: t.to_vec(), finished: true }
}

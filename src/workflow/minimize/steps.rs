//! The inputs that shrinking went through, kept in case the last of them is not confirmed.

const MOST_KEPT: usize = 32;
/// So many of the latest are never thinned out.
const LATEST: usize = 8;

/// The largest first.
#[derive(Default)]
pub struct Steps(Vec<Vec<u8>>);

impl Steps {
    pub fn push(&mut self, text: &[u8]) {
        if self.0.len() == MOST_KEPT {
            let mut keeps = (0..).map(|nth| nth % 2 == 0 || nth >= MOST_KEPT - LATEST);
            self.0.retain(|_| keeps.next() == Some(true));
        }
        self.0.push(text.to_vec());
    }

    pub fn smallest(&self) -> Option<&[u8]> {
        self.0.last().map(Vec::as_slice)
    }

    /// The smallest, and then larger ones at doubling distances.
    pub fn fallbacks(&self) -> impl Iterator<Item = &[u8]> {
        let steps = self.0.iter().rev().enumerate();
        steps.filter(|(distance, _)| distance.count_ones() <= 1).map(|(_, step)| &step[..])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fallbacks_start_at_the_smallest_and_are_few_however_many_steps_there_were() {
        let mut steps = Steps::default();
        (0..=200).rev().for_each(|size| steps.push(&[size]));
        let fallbacks: Vec<u8> = steps.fallbacks().map(|step| step[0]).collect();
        assert_eq!(fallbacks[..5], [0, 1, 2, 4, 8]);
        assert!(fallbacks.is_sorted() && fallbacks.len() == 6, "{fallbacks:?}");
    }
}

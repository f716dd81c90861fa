//! With no reference: programs that are compared with each other, none of them trusted.

use std::time::Duration;

use super::Jury;
use crate::exec::Worker;
use crate::judge::{Case, Executable, JudgeError, Judgement, Startup};

/// A slow program's vote is not worth a whole time limit on each large input.
const TIME_TO_VOTE: Duration = Duration::from_millis(150);

impl Jury {
    /// Rejects a run that has passed so far, unless more programs give its output than any other.
    pub(super) fn vote(
        &self,
        worker: Worker,
        (solution, startup): (&Executable, Startup),
        input: &[u8],
        judgement: &mut Judgement,
    ) -> Result<(), JudgeError> {
        let (mut allies, mut absent) = (1, 0);
        let mut opponents: Vec<(Vec<&str>, Judgement)> = Vec::new();
        for voter in self.voters.get().into_iter().flatten().filter(|voter| voter.name != solution.name) {
            let hurried =
                if startup == Startup::Warm { voter.shortened(TIME_TO_VOTE) } else { voter.clone() };
            let other = self.run(worker, &hurried, Case { input, answer: None }, startup)?;
            if !other.passed() {
                absent += 1;
                continue;
            }
            let judged = |mut own: Judgement| {
                self.checker.check(worker, (input, &other.run.stdout), &mut own, startup)?;
                Ok::<_, JudgeError>(Judgement { implied_answer: Some(other.run.stdout[..].into()), ..own })
            };
            let against = judged(judgement.clone())?;
            if against.passed() {
                (allies, *judgement) = (allies + 1, against);
                continue;
            }
            let mut group = None;
            for (nth, (_, known)) in opponents.iter().enumerate() {
                let mut theirs = judgement.clone();
                theirs.run.stdout = known.implied_answer.as_deref().unwrap_or_default().to_vec();
                group = group.or(judged(theirs)?.passed().then_some(nth));
            }
            match group {
                Some(nth) => opponents[nth].0.push(&voter.name),
                None => opponents.push((vec![&voter.name], against)),
            }
        }
        // Those that gave no output might have taken its side.
        let strongest = opponents.into_iter().max_by_key(|(names, _)| names.len());
        if let Some((names, against)) = strongest.filter(|(names, _)| names.len() >= allies + absent) {
            let tie =
                if names.len() == allies { "; there is no majority, so either may be right" } else { "" };
            let why = against.message.as_deref().unwrap_or("the outputs differ");
            let message = format!("{why}\n`expected` is the output of {}{tie}", names.join(" and "));
            *judgement = Judgement { message: Some(message), ..against };
        }
        Ok(())
    }
}

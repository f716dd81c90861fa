//! What `gen` wrote, or why it did not.

use super::rows::{
    answer_shares, headline, labelled, limit_rows, mutant_rows, print_outcome, short_path, solution_rows,
};
use crate::report::escape::escaped;
use crate::report::numbers::counted;
use crate::report::style::{CAUTION, paint};
use crate::report::{failure_text, wording};
use crate::workflow::testdata::{Generated, Outcome, SetState};

const FAULTS_SHOWN: usize = 12;

pub fn print_generated(outcome: &Outcome<Generated>) {
    print_outcome(outcome, |set| {
        let (id, folder, cases) =
            (&outcome.id, escaped(&set.folder), counted(set.cases.len() as u64, "case"));
        let timing = set.timing.iter().map(|note| escaped(note));
        let kept = "`gen` keeps this set while it is up to date; `gen --fresh` chooses again".to_owned();
        let timing = labelled("timing", timing.chain((!set.timing.is_empty()).then_some(kept)));
        match set.state {
            SetState::Fresh => {
                let passing = set
                    .not_stopped
                    .iter()
                    .map(|path| paint(CAUTION, short_path(id, path) + " is not stopped"));
                let title = headline(true, &format!("{folder} is up to date, with {cases}"));
                [vec![title], labelled("solutions", passing), timing].concat()
            }
            SetState::Stale => {
                let mut lines = vec![headline(
                    false,
                    &format!("{folder} is out of date; run `refute gen {}`", escaped(id)),
                )];
                lines
                    .extend(set.stale.iter().take(FAULTS_SHOWN).map(|fault| format!("  {}", escaped(fault))));
                lines.extend(
                    (set.stale.len() > FAULTS_SHOWN)
                        .then(|| format!("  and {} more", set.stale.len() - FAULTS_SHOWN)),
                );
                lines
            }
            SetState::NotWritten => Vec::from_iter(set.disagreement.iter().map(|it| {
                let (name, how) = (short_path(id, &it.solution), wording::headline(&it.counterexample));
                let title = headline(
                    false,
                    &format!("nothing was written: {name} disagrees with the reference, {how}"),
                );
                format!("{title}\n\n{}", failure_text::details(&it.counterexample))
            })),
            SetState::Written => {
                let pool = counted(set.pool as u64, "input");
                let whence = if set.pool > 0 { format!(", chosen from {pool}") } else { String::new() };
                let reached = (set.missed_limits.is_empty() && set.pool > 0)
                    .then(|| "every known end is reached".to_owned());
                [
                    vec![headline(set.is_ok(), &format!("wrote {cases} to {folder}{whence}"))],
                    labelled("limits", reached),
                    limit_rows(&set.missed_limits),
                    labelled("answers", [answer_shares(&set.answers, set.cases.len() as u64)]),
                    labelled(
                        "missing",
                        set.missing_answers.iter().map(|answer| {
                            paint(CAUTION, format!("no input was found with the answer {}", escaped(answer)))
                        }),
                    ),
                    solution_rows(id, &set.solutions),
                    mutant_rows(&set.mutants),
                    timing,
                ]
                .concat()
            }
        }
    });
}

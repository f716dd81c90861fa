//! Conversations between a solution and an interactor, warm and cold.

use super::*;

static TALKERS: LazyLock<Built> = LazyLock::new(|| Built::new("talkers.c"));

/// Holds each of several conversations on the same runners to `check`.
fn converse(name: &str, limits: &Limits, check: impl Fn(Interaction)) {
    for mode in [Mode::Fork, Mode::Cold] {
        let (mut solution, mut interactor) = (TALKERS.runner(mode), TALKERS.runner(mode));
        for _ in 0..2 {
            let request = Request { args: &[name], ..Request::default() };
            let interaction = interact((&mut solution, limits), (&mut interactor, &request, limits)).unwrap();
            assert_eq!((interaction.solution.mode, interaction.interactor.mode), (mode, mode));
            check(interaction);
        }
    }
}

fn ends(interaction: &Interaction) -> (End, End) {
    (interaction.solution.end, interaction.interactor.end)
}

#[test]
fn the_dialogue_is_recorded_turn_by_turn() {
    converse("polite", &LIMITS, |interaction| {
        assert_eq!(ends(&interaction), (End::Exited(0), End::Exited(0)));
        let turns: Vec<String> = interaction.dialogue.iter().map(|(_, said)| text(said)).collect();
        assert_eq!(turns, ["polite\n", "1\n", "2\n", "2\n", "4\n", "0\n"]);
        assert_eq!((interaction.dialogue[0].0, interaction.stall), (Side::Interactor, None));
    });
}

#[test]
fn a_long_dialogue_keeps_its_start_and_its_end() {
    converse("long", &LIMITS, |interaction| {
        assert_eq!(ends(&interaction), (End::Exited(0), End::Exited(0)));
        let said: String = interaction.dialogue.iter().map(|(_, said)| text(said)).collect();
        assert!(
            said.len() < 70_000
                && said.starts_with("long\n")
                && said.contains('…')
                && said.ends_with("4\n0\n")
        );
    });
}

#[test]
fn the_time_that_a_message_waits_to_be_relayed_counts_for_neither_side() {
    let (mut solution, mut interactor) = (TALKERS.runner(Mode::Cold), TALKERS.runner(Mode::Cold));
    let request = Request { args: &["brisk"], ..Request::default() };
    // They talk for over five seconds, and neither works for four.
    let limits = Limits { cpu: Duration::from_secs(4), output: crate::exec::ByteSize(1 << 30), ..LIMITS };
    let interaction = interact((&mut solution, &limits), (&mut interactor, &request, &limits)).unwrap();
    assert_eq!(ends(&interaction), (End::Exited(0), End::Exited(0)));
}

#[test]
fn the_side_that_ended_first_is_known_although_the_other_then_fails() {
    converse("rejected", &LIMITS, |interaction| {
        assert_eq!(ends(&interaction), (End::Signaled(libc::SIGABRT), End::Exited(43)));
        assert_eq!(interaction.first_to_end, Side::Interactor);
    });
    converse("crashes", &LIMITS, |interaction| {
        assert_eq!(ends(&interaction), (End::Signaled(libc::SIGABRT), End::Exited(1)));
        assert_eq!(interaction.first_to_end, Side::Solution);
    });
}

#[test]
fn a_missing_flush_a_deaf_solution_and_a_sleeping_one_are_told_apart() {
    let cases =
        [("unflushed", Some(Stall::BothReading)), ("deaf", Some(Stall::BothWriting)), ("sleeps", None)];
    for (name, stall) in cases {
        converse(name, &Limits { cpu: Duration::from_millis(200), ..LIMITS }, |interaction| {
            assert_eq!((interaction.solution.end, interaction.stall), (End::WallLimit, stall), "{name}");
            assert_eq!(interaction.first_to_end, Side::Solution);
            assert!(matches!(interaction.interactor.end, End::Exited(_)), "{name}");
        });
    }
}

#[test]
fn an_interactor_that_hangs_is_not_blamed_on_the_solution() {
    converse("hangs", &BRIEF, |interaction| {
        assert_eq!(
            (interaction.interactor.end, interaction.first_to_end),
            (End::WallLimit, Side::Interactor)
        );
    });
}

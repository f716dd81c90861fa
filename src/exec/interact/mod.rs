//! Runs a solution against an interactor. All that they say passes through us, to be recorded.

mod relay;

use std::os::fd::AsFd;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags};

use super::engine::{Engine, Pipes, Trouble};
use super::processes::Listening;
use super::run::During;
use super::station::poll;
use super::watchdog::{Look, Watchdog};
use super::{End, ExecError, Limits, Mode, Request, Run, Runner, interrupt};
use relay::{Dialogue, Relay};

/// Two sides that have both waited for input through this many looks will wait for ever.
const DEADLOCK_LOOKS: u32 = 20;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Solution,
    Interactor,
}

/// Why neither side could go on. The solution's run then ends at its wall limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stall {
    /// Most often a missing flush.
    BothReading,
    BothWriting,
}

/// The `stdout` of each run is empty: what was said is in `dialogue`.
#[derive(Debug, Clone)]
pub struct Interaction {
    pub solution: Run,
    pub interactor: Run,
    /// The first to exit, break a limit or close its output. The other's failure may only follow from that.
    pub first_to_end: Side,
    /// The turns in order. The middle of a long one is left out, with a line of `…` in its place.
    pub dialogue: Vec<(Side, Vec<u8>)>,
    pub stall: Option<Stall>,
}

/// Warm where both the runner and its host allow it.
pub fn interact(
    solution: (&mut Runner, &Limits),
    interactor: (&mut Runner, &Request, &Limits),
) -> Result<Interaction, ExecError> {
    interact_from(Mode::Fork, solution, interactor)
}

pub fn interact_cold(
    solution: (&mut Runner, &Limits),
    interactor: (&mut Runner, &Request, &Limits),
) -> Result<Interaction, ExecError> {
    interact_from(Mode::Cold, solution, interactor)
}

fn interact_from(
    best: Mode,
    (solution, solution_limits): (&mut Runner, &Limits),
    (interactor, request, interactor_limits): (&mut Runner, &Request, &Limits),
) -> Result<Interaction, ExecError> {
    interrupt::check()?;
    let outcome = Conversation::begin(
        (engine_of(solution, best)?, &Request::default(), solution_limits),
        (engine_of(interactor, best)?, request, interactor_limits),
    )
    .and_then(Conversation::follow);
    let (side, trouble) = match outcome {
        Ok(interaction) => {
            solution.count_finished(interaction.solution.mode);
            interactor.count_finished(interaction.interactor.mode);
            return Ok(interaction);
        }
        Err(blame) => blame,
    };
    solution.end_processes();
    interactor.end_processes();
    let runner = if side == Side::Solution { &mut *solution } else { &mut *interactor };
    let mode = if best != Mode::Cold && runner.talks_warm() { Mode::Fork } else { Mode::Cold };
    runner.cope(mode, trouble)?;
    interact_cold((solution, solution_limits), (interactor, request, interactor_limits))
}

fn engine_of(runner: &mut Runner, best: Mode) -> Result<&mut dyn Engine, ExecError> {
    if best != Mode::Cold && runner.talks_warm() { runner.host_engine() } else { runner.cold_engine() }
}

/// Trouble, and whose engine had it.
type Blame = (Side, Trouble);
type Entrant<'a> = (&'a mut dyn Engine, &'a Request<'a>, &'a Limits);

struct Party<'a> {
    side: Side,
    engine: &'a mut dyn Engine,
    collect: &'a [&'a str],
    watchdog: Watchdog,
    /// Carries what it says.
    relay: Relay,
    run: Option<Run>,
}

impl<'a> Party<'a> {
    fn begin(
        side: Side,
        (engine, request, limits): Entrant<'a>,
        pipes: Pipes,
        relay: Relay,
    ) -> Result<Self, Blame> {
        let watchdog = engine.begin(request, limits, Some(pipes)).map_err(|trouble| (side, trouble))?;
        Ok(Self { side, engine, collect: request.collect, watchdog, relay, run: None })
    }

    fn conclude(&mut self, breach: Option<End>) -> Result<(), Blame> {
        let run = self
            .engine
            .conclude(breach, &self.watchdog, self.collect)
            .map_err(|trouble| (self.side, trouble))?;
        self.run = Some(run);
        Ok(())
    }

    fn has_said_too_much(&self) -> bool {
        self.relay.carried() > self.watchdog.limits.output
    }

    fn into_run(self) -> Option<Run> {
        let is_over = self.has_said_too_much();
        self.run.map(|run| {
            if is_over && run.end != End::MemoryLimit { Run { end: End::OutputLimit, ..run } } else { run }
        })
    }
}

struct Conversation<'a> {
    /// The solution, then the interactor.
    parties: [Party<'a>; 2],
    dialogue: Dialogue,
    first_to_end: Option<Side>,
    stall: Option<Stall>,
    /// Whether a byte has moved since the last look.
    has_moved: bool,
    quiet_looks: u32,
}

impl<'a> Conversation<'a> {
    fn begin(solution: Entrant<'a>, interactor: Entrant<'a>) -> Result<Self, Blame> {
        let relay = || Relay::new().during("make a pipe").map_err(fatal);
        let (questions, solution_output, interactor_input) = relay()?;
        let (replies, interactor_output, solution_input) = relay()?;
        let parties = [
            Party::begin(Side::Solution, solution, [solution_input, solution_output], questions)?,
            Party::begin(Side::Interactor, interactor, [interactor_input, interactor_output], replies)?,
        ];
        Ok(Self {
            parties,
            dialogue: Dialogue::default(),
            first_to_end: None,
            stall: None,
            has_moved: false,
            quiet_looks: 0,
        })
    }

    fn follow(mut self) -> Result<Interaction, Blame> {
        while let Some(running) = self.parties.iter().find(|party| party.run.is_none()) {
            let timeout = running.watchdog.until_next_look();
            if timeout.is_zero() {
                self.look()?;
            } else {
                self.step(timeout)?;
            }
        }
        for party in &mut self.parties {
            while party.relay.record_rest(party.side, &mut self.dialogue) {}
        }
        let [Some(solution), Some(interactor)] = self.parties.map(Party::into_run) else {
            unreachable!("the loop ends when both runs have");
        };
        let first_to_end = self.first_to_end.unwrap_or(Side::Solution);
        Ok(Interaction {
            solution,
            interactor,
            first_to_end,
            dialogue: self.dialogue.finish(),
            stall: self.stall,
        })
    }

    /// Waits for something to happen, and deals with it.
    fn step(&mut self, timeout: Duration) -> Result<(), Blame> {
        for (index, [can_relay, has_errors, has_ended]) in
            self.wait(timeout).map_err(fatal)?.into_iter().enumerate()
        {
            let party = &mut self.parties[index];
            if can_relay {
                self.has_moved = true;
                party.relay.advance(party.side, &mut self.dialogue);
            }
            if has_errors {
                party.engine.parts().0.streams.errors.drain();
            }
            if party.relay.is_closed() {
                self.first_to_end.get_or_insert(party.side);
            }
            if has_ended {
                self.end(index, None)?;
            } else if party.run.is_none() && party.has_said_too_much() {
                self.end(index, Some(End::OutputLimit))?;
            }
        }
        Ok(())
    }

    /// For each side: whether its relay can move, whether it wrote to stderr, and whether it has ended.
    fn wait(&mut self, timeout: Duration) -> Result<[[bool; 3]; 2], ExecError> {
        let mut places = Vec::with_capacity(6);
        let mut sources = Vec::with_capacity(6);
        for (index, party) in self.parties.iter_mut().enumerate() {
            let (station, signal) = party.engine.parts();
            let station = &*station;
            let own = [station.streams.errors.as_fd(), signal.unwrap_or(station.keeper.as_fd())];
            let own = own
                .map(|source| party.run.is_none().then(|| PollFd::from_borrowed_fd(source, PollFlags::IN)));
            for (kind, source) in [party.relay.awaited()].into_iter().chain(own).enumerate() {
                places.extend(source.is_some().then_some((index, kind)));
                sources.extend(source);
            }
        }
        poll(&mut sources, timeout)?;
        let mut events = [[false; 3]; 2];
        for ((index, kind), source) in places.into_iter().zip(&sources) {
            events[index][kind] = !source.revents().is_empty();
        }
        Ok(events)
    }

    fn end(&mut self, index: usize, breach: Option<End>) -> Result<(), Blame> {
        self.first_to_end.get_or_insert(self.parties[index].side);
        self.parties[index].conclude(breach)?;
        let other = &mut self.parties[1 - index];
        other.relay.lose_listener();
        other.watchdog.forgive_sleep();
        Ok(())
    }

    /// Time in which either side works counts as sleep for neither.
    fn look(&mut self) -> Result<(), Blame> {
        let mut looks =
            self.parties.each_mut().map(|party| party.run.is_none().then(|| party.watchdog.look()));
        let is_busy = std::mem::take(&mut self.has_moved) || looks.iter().flatten().any(|look| look.is_busy);
        self.quiet_looks = if is_busy { 0 } else { self.quiet_looks + 1 };
        looks.iter_mut().flatten().for_each(|look| look.is_busy = is_busy);
        let breaches = [0, 1].map(|index| self.breach(index, looks[index].as_ref()?));
        let is_out_of_time = breaches.contains(&Some(End::WallLimit));
        if looks.iter().all(Option::is_some)
            && !is_busy
            && (is_out_of_time || self.quiet_looks == DEADLOCK_LOOKS)
        {
            return self.settle_silence(breaches);
        }
        let breach = breaches.into_iter().enumerate().find(|(_, breach)| breach.is_some());
        breach.map_or(Ok(()), |(index, breach)| self.end(index, breach))
    }

    /// Neither side has done anything for a while. One that only waits for the other is not at fault.
    fn settle_silence(&mut self, breaches: [Option<End>; 2]) -> Result<(), Blame> {
        let is_out_of_time = breaches.contains(&Some(End::WallLimit));
        let listening = self.parties.each_ref().map(|party| party.watchdog.listening());
        let proof = if is_out_of_time { Listening::Perhaps } else { Listening::Yes };
        if is_out_of_time && self.parties.iter().all(|party| party.relay.is_blocked()) {
            self.stall = Some(Stall::BothWriting);
        } else if listening.iter().all(|&side| side >= proof) {
            self.stall = Some(Stall::BothReading);
        }
        if self.stall.is_some() {
            return self.end(0, Some(End::WallLimit));
        }
        let at_fault = (0..2).find(|&index| breaches[index].is_some() && listening[index] == Listening::No);
        at_fault.map_or(Ok(()), |index| self.end(index, breaches[index]))
    }

    fn breach(&mut self, index: usize, look: &Look) -> Option<End> {
        let party = &mut self.parties[index];
        party.engine.parts().0.breach(&mut party.watchdog, look)
    }
}

fn fatal(error: ExecError) -> Blame {
    (Side::Solution, Trouble::Fatal(error))
}

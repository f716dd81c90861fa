//! Follows the two runs of an interaction until both have ended.

use std::os::fd::AsFd;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags};

use super::relay::{Dialogue, Relay};
use super::reply_timer::ReplyTimer;
use super::{Interaction, Side, Stall};
use crate::exec::engine::{Engine, EngineError, Pipes};
use crate::exec::process::WaitsForInput;
use crate::exec::run::ErrorContext;
use crate::exec::run_slot::poll;
use crate::exec::watchdog::{Sample, Watchdog};
use crate::exec::{End, ExecError, Limits, Request, Run};

/// Two sides that have both waited for input through this many samples will wait for ever.
const DEADLOCK_SAMPLES: u32 = 20;
/// Once the solution has failed, the interactor's ruling cannot count, and it gets only this long to end.
const SAMPLES_AFTER_FAILURE: u32 = 100;

/// An error, and whose engine had it.
type SideError = (Side, EngineError);
type RunSetup<'a> = (&'a mut dyn Engine, &'a Request<'a>, &'a Limits);

struct Participant<'a> {
    side: Side,
    engine: &'a mut dyn Engine,
    collect: &'a [&'a str],
    watchdog: Watchdog,
    /// Carries what it says.
    relay: Relay,
    run: Option<Run>,
}

impl<'a> Participant<'a> {
    fn begin(
        side: Side,
        (engine, request, limits): RunSetup<'a>,
        pipes: Pipes,
        relay: Relay,
    ) -> Result<Self, SideError> {
        let watchdog = engine.begin(request, limits, Some(pipes)).map_err(|error| (side, error))?;
        Ok(Self { side, engine, collect: request.collect, watchdog, relay, run: None })
    }

    fn conclude(&mut self, exceeded: Option<End>) -> Result<(), SideError> {
        let run = self
            .engine
            .conclude(exceeded, &self.watchdog, self.collect)
            .map_err(|error| (self.side, error))?;
        self.run = Some(run);
        Ok(())
    }

    fn is_over_output_limit(&self) -> bool {
        self.relay.carried() > self.watchdog.limits.output
    }

    fn into_run(self) -> Option<Run> {
        let is_over = self.is_over_output_limit();
        self.run.map(|run| {
            if is_over && run.end != End::MemoryLimit { Run { end: End::OutputLimit, ..run } } else { run }
        })
    }
}

pub struct Conversation<'a> {
    /// The solution, then the interactor.
    participants: [Participant<'a>; 2],
    dialogue: Dialogue,
    first_to_end: Option<Side>,
    stall: Option<Stall>,
    /// Whether a byte has moved since the last sample.
    has_moved: bool,
    quiet_samples: u32,
    samples_after_failure: u32,
    reply_timer: ReplyTimer,
}

impl<'a> Conversation<'a> {
    pub fn begin(solution: RunSetup<'a>, interactor: RunSetup<'a>) -> Result<Self, SideError> {
        let relay = || Relay::new().during("make a pipe").map_err(fatal);
        let (questions, solution_output, interactor_input) = relay()?;
        let (replies, interactor_output, solution_input) = relay()?;
        let reply_timer = ReplyTimer::new(solution.2, interactor.2);
        let participants = [
            Participant::begin(Side::Solution, solution, [solution_input, solution_output], questions)?,
            Participant::begin(Side::Interactor, interactor, [interactor_input, interactor_output], replies)?,
        ];
        Ok(Self {
            participants,
            dialogue: Dialogue::default(),
            first_to_end: None,
            stall: None,
            has_moved: false,
            quiet_samples: 0,
            samples_after_failure: 0,
            reply_timer,
        })
    }

    pub fn follow(mut self) -> Result<Interaction, SideError> {
        while let Some(running) = self.participants.iter().find(|participant| participant.run.is_none()) {
            let timeout = running.watchdog.until_next_sample();
            if timeout.is_zero() {
                self.sample()?;
            } else {
                self.step(timeout)?;
            }
        }
        for participant in &mut self.participants {
            while participant.relay.record_rest(participant.side, &mut self.dialogue) {}
        }
        let [Some(solution), Some(interactor)] = self.participants.map(Participant::into_run) else {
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
    fn step(&mut self, timeout: Duration) -> Result<(), SideError> {
        for (index, [can_relay, has_errors, has_ended]) in
            self.wait(timeout).map_err(fatal)?.into_iter().enumerate()
        {
            let participant = &mut self.participants[index];
            if can_relay {
                self.has_moved = true;
                participant.relay.advance(participant.side, &mut self.dialogue);
            }
            if has_errors {
                participant.engine.parts().0.streams.errors.drain();
            }
            if participant.relay.is_closed() {
                self.first_to_end.get_or_insert(participant.side);
            }
            if has_ended {
                self.end(index, None)?;
            } else if participant.run.is_none() && participant.is_over_output_limit() {
                self.end(index, Some(End::OutputLimit))?;
            }
        }
        Ok(())
    }

    /// For each side: whether its relay can move, whether it wrote to stderr, and whether it has ended.
    fn wait(&mut self, timeout: Duration) -> Result<[[bool; 3]; 2], ExecError> {
        let mut places = Vec::with_capacity(6);
        let mut sources = Vec::with_capacity(6);
        for (index, participant) in self.participants.iter_mut().enumerate() {
            let (slot, signal) = participant.engine.parts();
            let slot = &*slot;
            let own = [slot.streams.errors.as_fd(), signal.unwrap_or(slot.supervisor.as_fd())];
            let own = own.map(|source| {
                participant.run.is_none().then(|| PollFd::from_borrowed_fd(source, PollFlags::IN))
            });
            for (kind, source) in [participant.relay.awaited()].into_iter().chain(own).enumerate() {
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

    fn end(&mut self, index: usize, exceeded: Option<End>) -> Result<(), SideError> {
        self.first_to_end.get_or_insert(self.participants[index].side);
        self.participants[index].conclude(exceeded)?;
        let other = &mut self.participants[1 - index];
        other.relay.close_destination();
        other.watchdog.reset_sleep_time();
        Ok(())
    }

    /// Time in which either side works counts as sleep for neither.
    fn sample(&mut self) -> Result<(), SideError> {
        let mut samples = self
            .participants
            .each_mut()
            .map(|participant| participant.run.is_none().then(|| participant.watchdog.sample()));
        // Both sides sleep while a message waits for refute, and that is the doing of neither.
        let is_relay_behind =
            self.wait(Duration::ZERO).map_err(fatal)?.iter().any(|&[can_relay, ..]| can_relay);
        if let Some(index) = self.side_out_of_time(&samples, is_relay_behind) {
            return self.end(index, Some(End::WallLimit));
        }
        let is_busy =
            std::mem::take(&mut self.has_moved) || samples.iter().flatten().any(|sample| sample.is_busy);
        self.quiet_samples = if is_busy { 0 } else { self.quiet_samples + 1 };
        samples.iter_mut().flatten().for_each(|sample| sample.is_busy = is_busy);
        let exceeded_limits = [0, 1].map(|index| self.exceeded(index, samples[index].as_ref()?));
        let is_out_of_time = exceeded_limits.contains(&Some(End::WallLimit));
        if samples.iter().all(Option::is_some)
            && !is_busy
            && (is_out_of_time || self.quiet_samples == DEADLOCK_SAMPLES)
        {
            return self.resolve_stall(exceeded_limits);
        }
        let exceeded = exceeded_limits.into_iter().enumerate().find(|(_, exceeded)| exceeded.is_some());
        exceeded.map_or(Ok(()), |(index, exceeded)| self.end(index, exceeded))
    }

    fn side_out_of_time(&mut self, samples: &[Option<Sample>; 2], is_relay_behind: bool) -> Option<usize> {
        let [solution, interactor] = &self.participants;
        if let [Some(first), Some(second)] = samples {
            let is_busy = is_relay_behind || first.is_busy || second.is_busy;
            let asleep = if is_busy { Duration::ZERO } else { first.since_last };
            self.reply_timer.add(interactor.watchdog.cpu, asleep, interactor.relay.carried());
            return self.reply_timer.has_run_out().then_some(0);
        }
        let has_failed = solution.run.as_ref().is_some_and(|run| !run.end.is_success());
        self.samples_after_failure += u32::from(has_failed && self.first_to_end == Some(Side::Solution));
        (self.samples_after_failure > SAMPLES_AFTER_FAILURE).then_some(1)
    }

    /// Neither side has done anything for a while. One that only waits for the other is not at fault.
    fn resolve_stall(&mut self, exceeded_limits: [Option<End>; 2]) -> Result<(), SideError> {
        let is_out_of_time = exceeded_limits.contains(&Some(End::WallLimit));
        let waits_for_input =
            self.participants.each_ref().map(|participant| participant.watchdog.waits_for_input());
        let proof = if is_out_of_time { WaitsForInput::Perhaps } else { WaitsForInput::Yes };
        if is_out_of_time && self.participants.iter().all(|participant| participant.relay.is_blocked()) {
            self.stall = Some(Stall::BothWriting);
        } else if waits_for_input.iter().all(|&side| side >= proof) {
            self.stall = Some(Stall::BothReading);
        }
        if self.stall.is_some() {
            return self.end(0, Some(End::WallLimit));
        }
        let at_fault = (0..2)
            .find(|&index| exceeded_limits[index].is_some() && waits_for_input[index] == WaitsForInput::No);
        at_fault.map_or(Ok(()), |index| self.end(index, exceeded_limits[index]))
    }

    fn exceeded(&mut self, index: usize, sample: &Sample) -> Option<End> {
        let participant = &mut self.participants[index];
        participant.engine.parts().0.exceeded(&mut participant.watchdog, sample)
    }
}

fn fatal(error: ExecError) -> SideError {
    (Side::Solution, EngineError::Fatal(error))
}

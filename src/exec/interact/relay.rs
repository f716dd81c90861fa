//! Carries what one side says to the other, and records it.

use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::OwnedFd;

use rustix::event::{PollFd, PollFlags};
use rustix::io::ioctl_fionbio;

use super::Side;
use crate::exec::ByteSize;

const CHUNK: usize = 16 << 10;

/// We read on after the listener has gone, so no side ever dies of SIGPIPE, and a verdict does not
/// depend on which of them was quicker.
pub struct Relay {
    from: Option<PipeReader>,
    to: Option<PipeWriter>,
    /// Read, and not yet passed on.
    pending: Vec<u8>,
    carried: ByteSize,
}

impl Relay {
    /// Also returns the speaker's standard output and the listener's standard input.
    pub fn new() -> io::Result<(Self, OwnedFd, OwnedFd)> {
        let (from, speaker) = io::pipe()?;
        let (listener, to) = io::pipe()?;
        ioctl_fionbio(&from, true)?;
        ioctl_fionbio(&to, true)?;
        let relay = Self { from: Some(from), to: Some(to), pending: Vec::new(), carried: ByteSize(0) };
        Ok((relay, speaker.into(), listener.into()))
    }

    pub fn carried(&self) -> ByteSize {
        self.carried
    }

    /// Whether the speaker has closed its output.
    pub fn is_closed(&self) -> bool {
        self.from.is_none()
    }

    /// Whether the listener's pipe is full.
    pub fn is_blocked(&self) -> bool {
        !self.pending.is_empty()
    }

    pub fn close_destination(&mut self) {
        self.to = None;
        self.pending.clear();
    }

    /// What has to be ready for [`Self::advance`] to do something.
    pub fn awaited(&self) -> Option<PollFd<'_>> {
        match &self.to {
            Some(to) if self.is_blocked() => Some(PollFd::new(to, PollFlags::OUT)),
            _ => self.from.as_ref().map(|from| PollFd::new(from, PollFlags::IN)),
        }
    }

    pub fn advance(&mut self, speaker: Side, dialogue: &mut Dialogue) {
        if !self.is_blocked() {
            self.listen(speaker, dialogue);
        }
        match self.to.as_mut().map(|to| to.write(&self.pending)) {
            Some(Ok(written)) => drop(self.pending.drain(..written)),
            Some(Err(error)) if error.kind() == io::ErrorKind::WouldBlock => {}
            _ => self.close_destination(),
        }
        if self.is_closed() {
            self.close_destination();
        }
    }

    /// Records a piece of what was said and never heard, and says whether there was one.
    pub fn record_rest(&mut self, speaker: Side, dialogue: &mut Dialogue) -> bool {
        self.close_destination();
        self.listen(speaker, dialogue);
        self.is_blocked()
    }

    fn listen(&mut self, speaker: Side, dialogue: &mut Dialogue) {
        let mut chunk = [0; CHUNK];
        match self.from.as_mut().map(|from| from.read(&mut chunk)) {
            Some(Ok(length @ 1..)) => {
                dialogue.record(speaker, &chunk[..length]);
                self.pending.extend_from_slice(&chunk[..length]);
                self.carried.0 += length as u64;
            }
            Some(Err(error)) if error.kind() == io::ErrorKind::WouldBlock => {}
            _ => self.from = None,
        }
    }
}

/// The start and the end of a conversation.
#[derive(Default)]
pub struct Dialogue {
    start: Vec<(Side, u8)>,
    end: VecDeque<(Side, u8)>,
    has_gap: bool,
}

impl Dialogue {
    /// Bytes kept at each end.
    const KEPT: usize = 32 << 10;

    fn record(&mut self, speaker: Side, text: &[u8]) {
        let (early, late) = text.split_at(text.len().min(Self::KEPT - self.start.len()));
        self.start.extend(early.iter().map(|&byte| (speaker, byte)));
        self.end.extend(late.iter().map(|&byte| (speaker, byte)));
        let excess = self.end.len().saturating_sub(Self::KEPT);
        self.has_gap |= excess > 0;
        self.end.drain(..excess);
    }

    pub fn finish(self) -> Vec<(Side, Vec<u8>)> {
        let mut said = self.start;
        if let (true, Some(&(speaker, _))) = (self.has_gap, said.last()) {
            said.extend("\n…\n".bytes().map(|byte| (speaker, byte)));
        }
        said.extend(self.end);
        let turns = said.chunk_by(|earlier, later| earlier.0 == later.0);
        turns.map(|turn| (turn[0].0, turn.iter().map(|&(_, byte)| byte).collect())).collect()
    }
}

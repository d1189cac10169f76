//! Runs the commands that stream. Each waits for its output to be taken before it makes more.

use std::{ops::ControlFlow, time::Instant};

use crate::link::{Arrival, Cut, Link, Stream, within};
use crate::{
    arcade::{Share, ThreadPool},
    games::{Computation, Filter},
    term::{Decoder, Input, Key},
};

const MAX_LINE: usize = 1024;
/// Output is gathered up to this while more input is waiting.
const WRITE_SIZE: usize = 16 * 1024;
const STOPPING: &str = "The arcade is shutting down.";

pub async fn filter(link: &Link, filter: &mut dyn Filter) -> Result<u8, Cut> {
    link.output.begin_input(false);
    let mut keyboard =
        link.raw_terminal.then(|| Keyboard { echo: filter.reads_lines(), ..Keyboard::default() });
    let (mut out, mut has_warned) = (Vec::new(), false);
    let mut flow = filter.feed(&[], &mut out);
    while flow.is_continue() {
        if out.len() >= WRITE_SIZE || link.inbox.backlog() == 0 {
            link.print(Stream::Out, std::mem::take(&mut out)).await?;
        }
        let arrival = tokio::select! {
            biased;
            () = link.stop.cancelled() => Err(STOPPING),
            arrival = within(link.timeouts.idle, link.inbox.next()) => arrival.ok_or("No input came for too long."),
        };
        flow = match (arrival, &mut keyboard) {
            (Err(why), _) => {
                link.print(Stream::Out, out).await?;
                // A list that was cut short must not pass for a whole one.
                return link
                    .refuse(why)
                    .await
                    .map(|status| if filter.reads_lines() && !link.console.keyboard { status } else { 0 });
            }
            (Ok(Arrival::Bytes(bytes)), Some(keyboard)) => keyboard.type_into(filter, &bytes, &mut out),
            (Ok(Arrival::Bytes(bytes)), None) => filter.feed(&bytes, &mut out),
            (Ok(Arrival::Resize(_) | Arrival::Suspend), _) => ControlFlow::Continue(()),
            (Ok(Arrival::End), keyboard) => {
                let _ =
                    filter.feed(keyboard.as_ref().map_or("", |keyboard| &keyboard.line).as_bytes(), &mut out);
                ControlFlow::Break(())
            }
        };
        if let Some(warning) = filter.warning().filter(|_| !has_warned) {
            has_warned = true;
            link.print(Stream::Error, format!("{warning}\n")).await?;
        }
    }
    let status = filter.finish(&mut out);
    link.print(Stream::Out, out).await.map(|()| status)
}

/// What a terminal driver would do for us, if the client's were not in raw mode.
#[derive(Default)]
struct Keyboard {
    decoder: Decoder,
    echo: bool,
    line: String,
}

impl Keyboard {
    fn type_into(&mut self, filter: &mut dyn Filter, bytes: &[u8], out: &mut Vec<u8>) -> ControlFlow<()> {
        let now = Instant::now();
        self.decoder.expire(now);
        for &byte in bytes {
            let Some(Input::Key(key)) = self.decoder.feed(byte, now) else { continue };
            match key {
                Key::Ctrl('c' | 'd') => return ControlFlow::Break(()),
                Key::Char(typed) if !self.echo => filter.feed(typed.to_string().as_bytes(), out)?,
                Key::Char(typed) if self.line.len() < MAX_LINE => {
                    self.line.push(typed);
                    out.extend_from_slice(typed.to_string().as_bytes());
                }
                Key::Tab if self.echo && self.line.len() < MAX_LINE => {
                    self.line.push(' ');
                    out.push(b' ');
                }
                Key::Backspace if self.line.pop().is_some() => out.extend_from_slice(b"\x08 \x08"),
                Key::Enter if self.echo => {
                    out.push(b'\n');
                    filter.feed((std::mem::take(&mut self.line) + "\n").as_bytes(), out)?;
                }
                _ => {}
            }
        }
        ControlFlow::Continue(())
    }
}

pub async fn compute(
    link: &Link,
    mut computation: Box<dyn Computation>,
    pool: &ThreadPool,
    share: &Share,
) -> Result<u8, Cut> {
    const BUSY: &str = "The solver is busy with other runs from your address. Try again when one has ended.";
    let Ok(_permit) = share.long_runs.try_acquire() else { return link.refuse(BUSY).await };
    loop {
        let turn = pool.run(&share.solver, move || {
            let mut out = Vec::new();
            (computation.work(&mut out), out, computation)
        });
        let Ok((flow, out, rest)) = turn.await else { return link.refuse(BUSY).await };
        // The permit is scarce, so a reader that stalls loses it as soon as a player would.
        within(link.timeouts.stall, link.print(Stream::Out, out)).await.ok_or(Cut::Stalled)??;
        if flow.is_break() || is_interrupted(link).await {
            return Ok(0);
        }
        if link.stop.is_cancelled() {
            return link.refuse(STOPPING).await;
        }
        computation = rest;
    }
}

/// Throws input away, but for Ctrl-C from a terminal.
async fn is_interrupted(link: &Link) -> bool {
    let mut interrupted = false;
    while link.inbox.backlog() > 0 {
        interrupted |= matches!(link.inbox.next().await, Arrival::Bytes(bytes) if link.raw_terminal && bytes.contains(&0x03));
    }
    interrupted
}

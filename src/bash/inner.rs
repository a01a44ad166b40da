//! A script of one language inside a text of another.

use super::{Script, Simple, Sink, Unparsed};

impl Script {
    /// Adds a script that the command at `runner` runs. `pipes` is the highest number of a pipe so far.
    pub(super) fn adopt(&mut self, inner: Result<Script, Unparsed>, runner: usize, pipes: &mut usize) {
        let inner =
            inner.unwrap_or_else(|cause| Script { opaque: true, unread: Some(cause), ..Script::default() });
        let (first, offset) = (self.commands.len(), *pipes);
        let Simple { stdout, stderr, repeats, .. } = self.commands[runner];
        let mut renumber = |pipe: usize| {
            *pipes = (offset + pipe).max(*pipes);
            offset + pipe
        };
        for command in inner.commands {
            let stdin = command.stdin.map(&mut renumber);
            let [stdout, stderr] = [(command.stdout, stdout), (command.stderr, stderr)].map(|it| match it {
                (Sink::Model, outer) => outer,
                (Sink::Pipe(pipe), _) => Sink::Pipe(renumber(pipe)),
                (own, _) => own,
            });
            self.commands.push(Simple {
                stdin,
                stdout,
                stderr,
                to_model: false,
                nested: true,
                editable: false,
                repeats: repeats || command.repeats,
                runner: Some(command.runner.map_or(runner, |own| first + own)),
                ..command
            });
        }
        self.subshells.extend(inner.subshells.iter().map(|it| first + it.start..first + it.end));
        self.subshells.push(first..self.commands.len());
        self.functions.extend(inner.functions);
        self.opaque |= inner.opaque;
        self.has_hidden_effects = true;
        self.unread = self.unread.take().or(inner.unread);
    }
}

//! `blockyard serve`: hosts a build with no window. `docs/together.md` describes it.

mod console;

use std::io::{self, BufRead, Read, Write};
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use console::{ConsoleCommand, HELP};
use crossbeam_channel::{Receiver, RecvTimeoutError};

use super::{Failure, report};
use crate::autosave::{Autosaver, Trouble, UPKEEP_INTERVAL, recover_journals};
use crate::edit::Edit;
use crate::files::{FileError, Home, Packs, shown};
use crate::net::{Hosting, Listener, News, PlayerId, Reach, Relay, Role, Talk};
use crate::session::{Command, Request, RequestId, StartedSession};
use crate::text::printable;

/// How often the session's answers and the guests' news are looked for.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// How long a change waits to be saved in the build's own file. The journal has it meanwhile.
const SAVE_AFTER: Duration = Duration::from_secs(60);
/// A longer line of standard input is taken as several, none of which is a command.
const MAX_LINE_BYTES: u64 = 4096;

#[derive(clap::Args)]
pub(super) struct ServeArguments {
    /// The build to host and to keep saved. A .ron that does not exist starts empty.
    file: PathBuf,
    /// Listen on this address alone, such as 192.168.1.5:4070. [default: every address, and the same port as last time]
    #[arg(long, value_name = "ADDRESS")]
    bind: Option<SocketAddr>,
    /// Let friends behind other routers in through this relay. "public" stands for those that number 0 runs.
    #[arg(long, value_name = "URL")]
    relay: Option<Relay>,
    /// Print the invite that only lets a guest look, in place of the one to build.
    #[arg(long)]
    look: bool,
}

struct Server {
    home: Home,
    packs: Packs,
    files: Autosaver,
    session: StartedSession,
    next_request: RequestId,
    hosting: Hosting,
    listener: Listener,
    save_due: Option<Instant>,
}

pub(super) fn serve(home: Home, ServeArguments { file, bind, relay, look }: ServeArguments) -> Result<(), Failure> {
    let mut packs = Packs::default();
    packs.refresh(&home.packs()).iter().for_each(|error| report("warning", error));
    recover_journals(&home).iter().for_each(|warning| report("warning", warning));
    let mut opened = home.open(&file, &packs)?;
    opened.warnings.iter().for_each(|warning| report("warning", warning));
    let (mut files, session) = Autosaver::start(&home, &mut opened);
    let (hosting, listener) = match host(&home, &file, &files, Reach { bind, relay }) {
        Ok(hosting) => hosting,
        Err(failure) => return files.close().map_err(Failure::from).and(Err(failure)),
    };
    let lines = lines_of_input();
    let mut server =
        Server { home, packs, files, session, next_request: RequestId::default(), hosting, listener, save_due: None };
    server.print_invite(if look { Role::Look } else { Role::Build });
    let addresses: Vec<_> = server.listener.addresses().iter().map(SocketAddr::to_string).collect();
    log(format!(
        "Hosting {} at {}. Type help for the commands",
        shown(&server.files.file().path),
        addresses.join(", ")
    ));
    server.run(&lines);
    server.stop()
}

fn host(home: &Home, file: &Path, files: &Autosaver, reach: Reach) -> Result<(Hosting, Listener), Failure> {
    let hosting = Hosting::start(home, file, files.shared(), "Host").map_err(Failure::Keys)?;
    let listener = hosting.listen(reach)()?;
    Ok((hosting, listener))
}

/// Writes one line to standard error. It may have a guest's words in it, so it is made safe for a terminal.
fn log(line: impl AsRef<str>) {
    // If standard error cannot be written, there is nowhere left to report that failure.
    _ = writeln!(io::stderr(), "{}", printable(line.as_ref(), usize::MAX));
}

/// The lines of standard input, and `quit` for a signal to stop. The end of the input stops nothing, since a service has none.
fn lines_of_input() -> Receiver<String> {
    let (sender, lines) = crossbeam_channel::bounded(16);
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
        let sender = sender.clone();
        match signal_hook::iterator::Signals::new([SIGTERM, SIGINT, SIGHUP]) {
            Ok(mut signals) => {
                drop(std::thread::spawn(move || signals.forever().try_for_each(|_| sender.send("quit".to_owned()))))
            }
            // The journal keeps the work without any handler.
            Err(error) => report("warning", error),
        }
    }
    std::thread::spawn(move || {
        let mut line = Vec::new();
        while io::stdin().lock().take(MAX_LINE_BYTES).read_until(b'\n', &mut line).is_ok_and(|bytes| bytes > 0)
            && sender.send(String::from_utf8_lossy(&std::mem::take(&mut line)).into_owned()).is_ok()
        {}
    });
    lines
}

impl Server {
    fn run(&mut self, lines: &Receiver<String>) {
        let mut upkeep_due = Instant::now();
        loop {
            match lines
                .recv_timeout(POLL_INTERVAL)
                .map(|line| ConsoleCommand::parse(&line, &self.hosting.party.players()))
            {
                Ok(Ok(Some(ConsoleCommand::Quit))) => return,
                Ok(Ok(command)) => command.into_iter().for_each(|command| self.obey(command)),
                Ok(Err(advice)) => log(advice),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => std::thread::sleep(POLL_INTERVAL),
            }
            if let Err(stopped) = self.log_what_has_happened() {
                return report("error", stopped);
            }
            if Instant::now() >= upkeep_due {
                self.follow_the_packs();
                self.keep_saved();
                upkeep_due = Instant::now() + UPKEEP_INTERVAL;
            }
        }
    }

    /// The guests go first, so that nothing is changed after the last save.
    fn stop(self) -> Result<(), Failure> {
        let Self { mut files, hosting, listener, .. } = self;
        drop((listener, hosting));
        let saved = save(&mut files);
        files.close()?.into_iter().for_each(|remark| report("warning", remark));
        Ok(saved?)
    }

    fn print_invite(&self, role: Role) {
        // A server goes on even if nobody reads its output any more.
        _ = writeln!(io::stdout(), "{}", self.hosting.invite(&self.listener, role));
    }

    fn request(&mut self, command: Command) {
        self.session.thread.submit(Request::new(self.session.author, self.next_request, command));
        self.next_request = self.next_request.next();
    }

    fn obey(&mut self, command: ConsoleCommand) {
        match command {
            ConsoleCommand::Help => HELP.lines().for_each(log),
            ConsoleCommand::Who => {
                let guests: Vec<_> =
                    self.hosting.party.players().into_iter().filter(|player| player.id != PlayerId::HOST).collect();
                if guests.is_empty() {
                    log("Nobody has joined yet");
                }
                for guest in guests {
                    let role = if guest.role == Role::Build { "builds" } else { "looks" };
                    log(format!("{}  {}  ({})", guest.id.0, guest.name, if guest.is_here { role } else { "has left" }));
                }
            }
            ConsoleCommand::Invite(role) => self.print_invite(role),
            ConsoleCommand::Withdraw => {
                self.hosting.withdraw().err().into_iter().for_each(|error| report("warning", error));
                log("The invites are withdrawn. Type invite for a new one");
            }
            ConsoleCommand::Host(command) => self.hosting.command(command),
            ConsoleCommand::Request(command) => self.request(command),
            ConsoleCommand::Say(text) => self.hosting.party.talk(Talk::Say(text)),
            ConsoleCommand::Save => self.save_now(),
            ConsoleCommand::Quit => {}
        }
    }

    fn log_what_has_happened(&mut self) -> Result<(), crate::session::Stopped> {
        for news in self.hosting.party.news() {
            match news {
                // The brackets keep a guest's line from passing for one of the server's own.
                News::Said { name, text, .. } => log(format!("<{name}> {text}")),
                News::Remark(sentence) => log(format!("* {sentence}")),
                News::Problem(sentence) => report("warning", sentence),
                News::Pointed { .. } => {}
            }
        }
        while let Some(update) = self.session.thread.receive(Instant::now())? {
            match update.answer.map(|answer| answer.outcome) {
                Some(Ok(_)) => log("Done"),
                Some(Err(refusal)) => log(format!("Not done: {refusal}")),
                None => {}
            }
            self.session.state = update.state;
        }
        Ok(())
    }

    /// Brings the kinds that have just been edited in the packs folder into the build.
    fn follow_the_packs(&mut self) {
        let before = self.packs.kinds();
        self.packs.refresh(&self.home.packs()).iter().for_each(|error| report("warning", error));
        self.packs.take_messages().iter().for_each(log);
        let mut edited = self.packs.kinds();
        edited.retain(|kind| !before.contains(kind));
        if !edited.is_empty() {
            log(format!(
                "Reading from the packs: {}",
                Vec::from_iter(edited.iter().map(|kind| kind.name())).join(", ")
            ));
            Edit::installing(edited, self.session.state.build.catalog()).for_each(|edit| self.request(edit.into()));
        }
    }

    fn keep_saved(&mut self) {
        match self.files.upkeep(Instant::now()) {
            Some(Trouble::Journal(error)) => {
                report("warning", format_args!("the latest edits are not safe from a crash: {error}"))
            }
            Some(Trouble::Autosave(error)) => report("warning", error),
            Some(Trouble::OtherVersion(remark)) => report("warning", remark),
            None => {}
        }
        let is_saved = self.files.file().saved == Some(self.session.state.revision);
        self.save_due = (!is_saved).then(|| self.save_due.unwrap_or(Instant::now() + SAVE_AFTER));
        if self.save_due.is_some_and(|due| due <= Instant::now()) {
            self.save_now();
        }
    }

    fn save_now(&mut self) {
        self.save_due = None;
        match save(&mut self.files) {
            Ok(()) => log("Saved"),
            Err(error) => report("warning", error),
        }
    }
}

/// Saves the build in its own file, unless that has it already.
fn save(files: &mut Autosaver) -> Result<(), FileError> {
    let file = files.file();
    if file.saved != Some(files.document()?.1) {
        files.save(file.name, file.path)?.into_iter().for_each(|remark| report("warning", remark));
    }
    Ok(())
}

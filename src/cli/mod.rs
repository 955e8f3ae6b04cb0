//! Arguments and subcommands. `docs/commands.md` describes them.

mod camera;
mod info;
mod plot;
#[cfg(feature = "together")]
mod serve;

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use camera::Camera;
use clap::error::ErrorKind::InvalidValue;
use clap::{CommandFactory, Parser, Subcommand};
use plot::PlotArguments;

use crate::files::{Document, Export, FileError, Home, Packs, Plot, has_extension, shown};
#[cfg(feature = "together")]
use crate::net::{Guest, Invite, InviteError, JoinError, ListenError, Profile, Relay};

/// A block-building game in which you build while standing in the scene.
#[derive(Parser)]
#[command(name = "blockyard", version, override_usage = "blockyard [OPTIONS] [FILE]\n       blockyard <COMMAND>")]
struct Arguments {
    /// The build, .vox or Minecraft schematic to open. A .ron that does not exist starts empty. Without one, your last build.
    file: Option<PathBuf>,
    /// Offer this relay of your own when you invite friends, in place of the public ones.
    #[cfg(feature = "together")]
    #[arg(long, value_name = "URL")]
    relay: Option<Relay>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Write a new build that has land, a sea or neither. It never replaces a file.
    New {
        /// The .ron to write.
        #[arg(value_name = "OUT")]
        to: PathBuf,
        #[command(flatten)]
        plot: PlotArguments,
    },
    /// Check a build and describe it.
    Info {
        /// A .ron, .vox, .schem, .litematic, .nbt or .schematic.
        file: PathBuf,
        /// Print one JSON object.
        #[arg(long)]
        json: bool,
        /// List every block too.
        #[arg(long)]
        blocks: bool,
    },
    /// Write a build as a clean .ron, as MagicaVoxel's .vox, as glTF's .glb or as a .schem for Minecraft.
    Convert {
        /// The .ron, .vox, .schem, .litematic, .nbt or .schematic to read, or an invite to a hosted build.
        #[arg(value_name = "IN")]
        from: PathBuf,
        /// The file to write.
        #[arg(value_name = "OUT")]
        to: PathBuf,
    },
    /// Take a picture of a build, with no window.
    Render {
        /// A .ron, .vox, .schem, .litematic, .nbt or .schematic.
        file: PathBuf,
        /// The .png to write.
        #[arg(value_name = "OUT")]
        to: PathBuf,
        #[command(flatten)]
        camera: Camera,
    },
    /// Host a build with no window. It prints an invite, and takes commands on standard input.
    #[cfg(feature = "together")]
    Serve(serve::ServeArguments),
    /// Join a friend's build.
    #[cfg(feature = "together")]
    Join {
        /// The line that begins with "blockyard:".
        #[arg(required = true)]
        invite: Vec<String>,
        /// What the others call you, from now on.
        #[arg(long)]
        name: Option<String>,
    },
}

/// Why a command failed.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("cannot print: {0}")]
    Output(#[from] io::Error),
    #[cfg(feature = "together")]
    #[error(transparent)]
    Invite(#[from] InviteError),
    #[cfg(feature = "together")]
    #[error(transparent)]
    Join(#[from] JoinError),
    #[cfg(feature = "together")]
    #[error(transparent)]
    Listen(#[from] ListenError),
    #[cfg(feature = "together")]
    #[error("this build's invites are lost, and starting again makes new ones. {0}")]
    Keys(String),
    #[cfg(feature = "game")]
    #[error(transparent)]
    Engine(#[from] crate::game::EngineError),
    #[cfg(feature = "game")]
    #[error("this build has no `view`, so save it from the game or leave out --saved-view")]
    NoSavedView,
    #[cfg(not(feature = "game"))]
    #[error("this program was built without the `game` feature, so it has no window and takes no pictures")]
    NoEngine,
}

/// Runs the `blockyard` command with this process's arguments.
pub fn run() -> ExitCode {
    let (arguments, home) = (Arguments::parse(), Home::locate());
    let outcome = match arguments.command {
        Some(_) if arguments.file.is_some() => exit_with_usage_error("give either a FILE to play or a command"),
        #[cfg(feature = "together")]
        Some(_) if arguments.relay.is_some() => exit_with_usage_error("--relay goes after serve, or with no command"),
        Some(Command::New { to, .. }) if !has_extension(&to, "ron") => {
            exit_with_usage_error(format_args!("cannot write {}: OUT must end in .ron", shown(&to)))
        }
        Some(Command::New { to, plot }) => create(&to, plot.into()),
        Some(Command::Info { file, json, blocks }) => describe(&home, &file, json, blocks),
        Some(Command::Convert { from, to }) => convert(&home, &from, &to),
        Some(Command::Render { to, .. }) if !has_extension(&to, "png") => {
            exit_with_usage_error(format_args!("cannot write {}: OUT must end in .png", shown(&to)))
        }
        Some(Command::Render { file, to, camera }) => {
            load(&home, &file).map_err(Failure::from).and_then(|document| render(document, &to, camera))
        }
        #[cfg(feature = "together")]
        Some(Command::Serve(arguments)) => serve::serve(home, arguments),
        #[cfg(feature = "together")]
        Some(Command::Join { invite, name }) => join(home, &invite.join(" "), name.as_deref()),
        #[cfg(feature = "together")]
        None if let Some(invite) = arguments.file.as_deref().and_then(as_an_invite) => join(home, invite, None),
        None => play(home, &arguments),
    };
    match outcome {
        // A closed pipe is not a failure. It means that the reader, such as `head`, wants no more output.
        Err(Failure::Output(error)) if error.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(failure) => {
            report("error", failure);
            ExitCode::FAILURE
        }
        Ok(()) => ExitCode::SUCCESS,
    }
}

/// Prints a labelled message to standard error. Unlike `eprintln!`, this does not panic when standard error is closed.
fn report(label: &str, message: impl std::fmt::Display) {
    // If standard error cannot be written, there is nowhere left to report that failure.
    writeln!(io::stderr(), "{label}: {message}").ok();
}

/// Loads a build with the player's packs, and prints any warnings about either.
fn load(home: &Home, path: &Path) -> Result<Document, FileError> {
    let mut packs = Packs::default();
    packs.refresh(&home.packs()).iter().for_each(|error| report("warning", error));
    packs.take_messages().iter().for_each(|message| report("note", message));
    let document = Document::load(path, &packs)?;
    document.warnings().iter().for_each(|warning| report("warning", format_args!("{}: {warning}", shown(path))));
    Ok(document)
}

/// Prints a usage error and exits, in the same way as clap does for any other bad argument.
fn exit_with_usage_error(message: impl std::fmt::Display) -> ! {
    Arguments::command().error(InvalidValue, message).exit()
}

fn create(path: &Path, plot: Plot) -> Result<(), Failure> {
    let document = plot.document().map_err(|refusal| FileError::because(path, refusal))?;
    Ok(document.save_as_new(path)?)
}

fn convert(home: &Home, from: &Path, to: &Path) -> Result<(), Failure> {
    let format = Export::of(to);
    if format.is_none() && !has_extension(to, "ron") {
        exit_with_usage_error(format_args!("cannot write {}: OUT must end in .ron, .vox, .glb or .schem", shown(to)));
    }
    if format.is_some() && from.canonicalize().is_ok_and(|from| to.canonicalize().is_ok_and(|to| from == to)) {
        exit_with_usage_error(format_args!("cannot write {}: that would replace the file that is read", shown(to)));
    }
    #[cfg(feature = "together")]
    let document = match as_an_invite(from) {
        Some(invite) => {
            // The host must know the player, or a ban would not keep the build from them.
            let profile = Profile::load(home).inspect_err(|warning| report("warning", warning)).unwrap_or_default();
            Guest::join_as(&invite.parse()?, &profile)?.document()
        }
        None => load(home, from)?,
    };
    #[cfg(not(feature = "together"))]
    let document = load(home, from)?;
    let remarks =
        format.map_or_else(|| document.save(to).map(|()| Vec::new()), |format| document.export(format, to))?;
    remarks.iter().for_each(|remark| report("warning", format_args!("{}: {remark}", shown(to))));
    Ok(())
}

/// The text of an argument that is meant as an invite. A file of that name comes first.
#[cfg(feature = "together")]
fn as_an_invite(argument: &Path) -> Option<&str> {
    argument.to_str().filter(|text| Invite::is_meant_by(text) && !argument.exists())
}

fn describe(home: &Home, path: &Path, json: bool, blocks: bool) -> Result<(), Failure> {
    let (document, mut out) = (load(home, path)?, io::BufWriter::new(io::stdout().lock()));
    let print = if json { info::print_json } else { info::print_text };
    print(&document, blocks, &mut out)?;
    Ok(out.flush()?)
}

#[cfg(feature = "game")]
fn play(home: Home, arguments: &Arguments) -> Result<(), Failure> {
    #[cfg(windows)]
    close_own_console();
    let start = crate::game::Start::new(home, arguments.file.as_deref())?;
    #[cfg(feature = "together")]
    let start = start.offering(arguments.relay.clone());
    Ok(crate::game::play(start)?)
}

/// No window opens until the host has let the player in, so that a bad invite is an error like any other.
#[cfg(all(feature = "game", feature = "together"))]
fn join(home: Home, invite: &str, name: Option<&str>) -> Result<(), Failure> {
    let invite: Invite = invite.parse()?;
    let start = crate::game::Start::new(home, None)?.joining(&invite, name)?;
    Ok(crate::game::play(start)?)
}

#[cfg(all(not(feature = "game"), feature = "together"))]
fn join(_: Home, _: &str, _: Option<&str>) -> Result<(), Failure> {
    Err(Failure::NoEngine)
}

/// Closes the console that Windows opens for a program that is not started from one, and keeps a terminal's.
///
/// A program for the `windows` subsystem would get no console at all, but then a shell would not wait for `info` and
/// `convert`, nor learn their exit status.
#[cfg(all(windows, feature = "game"))]
fn close_own_console() {
    // Attaching fails if the game was started from the desktop, which is the case in which no console is wanted.
    _ = winsafe::FreeConsole().and_then(|()| winsafe::AttachConsole(winsafe::PidParent::Parent));
}

#[cfg(feature = "game")]
fn render(document: Document, to: &Path, camera: Camera) -> Result<(), Failure> {
    use crate::game::{Shot, Standpoint};

    let Camera { size, angle, pitch, saved_view, time, preset } = camera;
    let standpoint = if saved_view {
        Standpoint::Saved(document.pose.view.ok_or(Failure::NoSavedView)?)
    } else {
        Standpoint::Framing { yaw: angle.to_radians(), pitch: -pitch.to_radians() }
    };
    let hour = time.and_then(crate::build::Hour::new).unwrap_or(document.build.hour());
    let pixels = crate::game::render(document, Shot { size, standpoint, hour, preset })?;
    Ok(crate::files::write_png(to, size.x, size.y, &pixels)?)
}

#[cfg(not(feature = "game"))]
fn render(_: Document, _: &Path, _: Camera) -> Result<(), Failure> {
    Err(Failure::NoEngine)
}

#[cfg(not(feature = "game"))]
fn play(_: Home, _: &Arguments) -> Result<(), Failure> {
    Err(Failure::NoEngine)
}

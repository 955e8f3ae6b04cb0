//! Arguments and subcommands. `docs/commands.md` describes them.

mod camera;
mod info;
mod plot;

use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use camera::Camera;
use clap::error::ErrorKind::InvalidValue;
use clap::{CommandFactory, Parser, Subcommand};
use plot::PlotArguments;

use crate::files::{Document, Export, FileError, Home, Packs, Plot, has_extension, shown};

/// A block-building game in which you build while standing in the scene.
#[derive(Parser)]
#[command(name = "blockyard", version, override_usage = "blockyard [FILE]\n       blockyard <COMMAND>")]
struct Arguments {
    /// The build, .vox or Minecraft schematic to open. A .ron that does not exist starts empty. Without one, your last build.
    file: Option<PathBuf>,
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
        /// The .ron, .vox, .schem, .litematic, .nbt or .schematic to read.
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
}

/// Why a command failed.
#[derive(Debug, thiserror::Error)]
enum Failure {
    #[error(transparent)]
    File(#[from] FileError),
    #[error("cannot print: {0}")]
    Output(#[from] io::Error),
    #[cfg(feature = "game")]
    #[error(transparent)]
    Engine(#[from] crate::game::EngineError),
    #[cfg(feature = "game")]
    #[error("this build has no `view`, so save it from the game or leave out --saved-view")]
    NoSavedView,
    #[cfg(not(feature = "game"))]
    #[error("this program was built without the `game` feature, so it has only `new`, `info` and `convert`")]
    NoEngine,
}

/// Runs the `blockyard` command with this process's arguments.
pub fn run() -> ExitCode {
    let (arguments, home) = (Arguments::parse(), Home::locate());
    let outcome = match arguments.command {
        Some(_) if arguments.file.is_some() => exit_with_usage_error("give either a FILE to play or a command"),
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
        None => play(home, arguments.file.as_deref()),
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
    let document = load(home, from)?;
    let remarks =
        format.map_or_else(|| document.save(to).map(|()| Vec::new()), |format| document.export(format, to))?;
    remarks.iter().for_each(|remark| report("warning", format_args!("{}: {remark}", shown(to))));
    Ok(())
}

fn describe(home: &Home, path: &Path, json: bool, blocks: bool) -> Result<(), Failure> {
    let (document, mut out) = (load(home, path)?, io::BufWriter::new(io::stdout().lock()));
    let print = if json { info::print_json } else { info::print_text };
    print(&document, blocks, &mut out)?;
    Ok(out.flush()?)
}

#[cfg(feature = "game")]
fn play(home: Home, file: Option<&Path>) -> Result<(), Failure> {
    #[cfg(windows)]
    close_own_console();
    let start = crate::game::Start::new(home, file)?;
    Ok(crate::game::play(start)?)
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
fn play(_: Home, _: Option<&Path>) -> Result<(), Failure> {
    Err(Failure::NoEngine)
}

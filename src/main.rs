//! The `blockyard` command.

fn main() -> std::process::ExitCode {
    blockyard::run()
}

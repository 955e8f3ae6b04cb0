//! Whatever opens a socket runs in a network namespace that has only loopback, so that it can reach nothing else.
//! The unit tests, the program's tests and the benchmarks all include this file.

use std::process::Command;

/// Set in a process that has been started in such a namespace.
const IS_PRIVATE: &str = "BLOCKYARD_HAS_A_PRIVATE_NETWORK";

/// Whether this process has a private network. If not, it runs this program again in one with these arguments, and
/// gives `false` once that has succeeded.
pub fn enter_a_private_network(arguments: &[&str]) -> bool {
    if std::env::var_os(IS_PRIVATE).is_some() {
        return true;
    }
    let mut again = Command::new("unshare");
    again.args(["-rn", "sh", "-c", r#"PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$0" "$@""#]);
    let status = again.arg(std::env::current_exe().unwrap()).args(arguments).env(IS_PRIVATE, "1").status();
    assert!(status.expect("this needs Linux's unshare and ip").success(), "it failed in its private network");
    false
}

/// Runs the test that calls this in a process of its own, which has a private network.
#[allow(dead_code, reason = "the benchmarks have no tests")]
pub fn in_a_private_network(test: impl FnOnce()) {
    let name = std::thread::current().name().filter(|name| name.contains("::")).map(str::to_owned);
    let name = name.expect("a test's thread has the test's name");
    if enter_a_private_network(&["--exact", &name, "--include-ignored", "--nocapture", "--quiet", "--test-threads=2"]) {
        test();
    }
}

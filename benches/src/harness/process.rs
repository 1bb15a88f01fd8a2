//! Pinning processes to cores, and reading their memory. Linux only.

use std::ffi::OsStr;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};

/// Servers, ours and the peers', run on this core.
pub const SERVER_CORE: &str = "0";

/// The load, and whatever is measured in process, runs on this one.
pub const LOAD_CORE: &str = "1";

/// A command that runs `program` on `cores`, a list as `taskset` takes it.
pub fn pinned(cores: &str, program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new("taskset");
    command.args(["-c", cores]).arg(program);
    command
}

pub fn pin_self(cores: &str) -> Result<()> {
    pin(std::process::id(), cores)
}

/// Moves every thread of a process, and so whatever it starts later, to `cores`.
pub fn pin(pid: u32, cores: &str) -> Result<()> {
    let status = Command::new("taskset").args(["-apc", cores, &pid.to_string()]).stdout(Stdio::null()).status()?;
    ensure!(status.success(), "cannot pin to core {cores}; the benchmarks need two cores");
    Ok(())
}

/// Bytes under `field` in a process's status: `VmRSS` for now, `VmHWM` for the peak.
pub fn memory(pid: u32, field: &str) -> Result<f64> {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status"))?;
    let line = status.lines().find(|line| line.starts_with(field)).context("no such field")?;
    Ok(line.split_whitespace().nth(1).context("no value")?.parse::<f64>()? * 1024.0)
}

/// The bytes that the result of `build` holds, by glibc's count, which covers C as well as Rust.
///
/// A few hundred kilobytes of freed blocks may be counted as in use, so build something far larger.
pub fn heap_bytes_of<T>(build: impl FnOnce() -> Result<T>) -> Result<f64> {
    let in_use = || {
        // SAFETY: the call only reads the allocator's counters.
        let counters = unsafe { libc::mallinfo2() };
        (counters.uordblks + counters.hblkhd) as f64
    };
    let before = in_use();
    let _built = std::hint::black_box(build()?);
    let bytes = in_use() - before;
    ensure!(bytes > 0.0, "nothing was taken from glibc's allocator");
    Ok(bytes)
}

/// The processor time that the living threads of a process have used, in the program and in the kernel.
pub fn cpu_seconds(pid: u32) -> Result<f64> {
    let mut nanoseconds = 0.0;
    for thread in std::fs::read_dir(format!("/proc/{pid}/task"))? {
        let times = std::fs::read_to_string(thread?.path().join("schedstat"))?;
        nanoseconds += times.split_whitespace().next().context("no run time")?.parse::<f64>()?;
    }
    Ok(nanoseconds / 1e9)
}

/// The processor time that this thread takes for `work`.
pub fn own_cpu_seconds(work: impl FnOnce()) -> f64 {
    let now = || {
        let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
        // SAFETY: the call only writes to `time`.
        unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
        time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
    };
    let before = now();
    work();
    now() - before
}

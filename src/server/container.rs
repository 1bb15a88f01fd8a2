//! The default sizes of the server's pools of memory, which shrink to fit the container that it runs in.

use std::num::NonZeroUsize;
use std::sync::LazyLock;

use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

const MIB: usize = 1 << 20;

/// The pools and what they leave uncounted take half of this at their full sizes. The other half is for the zones.
const ROOMY_BYTES: u64 = 4 << 30;

/// The defaults for this process.
pub static DEFAULT_POOLS: LazyLock<Pools> = LazyLock::new(|| Pools::within(memory_limit()));

/// Sizes in bytes.
#[derive(Debug, PartialEq)]
pub struct Pools {
    pub in_flight: NonZeroUsize,
    pub job_memory: NonZeroUsize,
    pub area_cache: usize,
    /// What a request may take for being the only large one in flight, however low `--max-in-flight` is set.
    pub lone_request: usize,
}

impl Pools {
    fn within(limit: Option<u64>) -> Self {
        let limit = limit.unwrap_or(ROOMY_BYTES).min(ROOMY_BYTES);
        let scaled = |full_mib: usize| (full_mib as u64 * limit / (ROOMY_BYTES / MIB as u64)) as usize;
        let positive = |bytes| NonZeroUsize::new(bytes).unwrap_or(NonZeroUsize::MIN);
        Self {
            in_flight: positive(scaled(512)),
            job_memory: positive(scaled(320)),
            area_cache: scaled(1024),
            lone_request: scaled(1024).min(512 * MIB),
        }
    }
}

/// The lowest limit of this process's cgroup and those above it, if any has one.
fn memory_limit() -> Option<u64> {
    let (mut system, id) = (System::new().ok()?, sysinfo::get_current_pid().ok()?);
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, ProcessRefreshKind::nothing());
    Some(system.process(id)?.cgroup_limits()?.total_memory)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_pools_leave_half_of_a_container_for_its_zones() {
        let in_mib = |limit| {
            let Pools { in_flight, job_memory, area_cache, lone_request } = Pools::within(limit);
            [in_flight.get(), job_memory.get(), area_cache, lone_request].map(|bytes| bytes / MIB)
        };
        assert_eq!(in_mib(None), [512, 320, 1024, 512]);
        assert_eq!(in_mib(Some(64 << 30)), in_mib(None));
        assert_eq!(in_mib(Some(2 << 30)), [256, 160, 512, 512]);
        assert_eq!(in_mib(Some(512 << 20)), [64, 40, 128, 128]);
    }
}

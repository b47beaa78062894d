//! The memory that Linux's cgroups leave to this process, in either version of them.
//!
//! `sysinfo` reads them too, but it misses a limit above a group that has no memory controller of its own, and does not
//! count what the other groups under a limit hold.

use std::fs;
use std::path::Path;

/// In bytes. `None` if no limit is set.
pub fn available() -> Option<u64> {
    let memberships = fs::read_to_string("/proc/self/cgroup").ok()?;
    memberships.lines().filter_map(|line| available_in(line, Path::new("/sys/fs/cgroup"))).min()
}

/// The least that is left in the group that a line of `/proc/self/cgroup` names, and in those around it. A group's file
/// cache is given up on demand, so only its anonymous memory counts as taken.
fn available_in(membership: &str, mount: &Path) -> Option<u64> {
    let (controllers, own) = membership.split_once(':')?.1.split_once(":/")?;
    let (root, limit_file, usage_key) = match controllers {
        "" => (mount.to_owned(), "memory.max", "anon "),
        _ if controllers.split(',').any(|name| name == "memory") => {
            (mount.join("memory"), "memory.limit_in_bytes", "total_rss ")
        }
        _ => return None,
    };
    let left = |group: &Path| {
        let read = |file: &str| fs::read_to_string(root.join(group).join(file)).unwrap_or_default();
        let limit: u64 = read(limit_file).trim().parse().ok()?;
        let taken = read("memory.stat").lines().find_map(|line| line.strip_prefix(usage_key)?.parse().ok());
        Some(limit.saturating_sub(taken.unwrap_or(0)))
    };
    Path::new(own).ancestors().filter_map(left).min()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mount(files: &[(&str, &str)]) -> tempfile::TempDir {
        let mount = tempfile::tempdir().unwrap();
        for (path, text) in files {
            let path = mount.path().join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        mount
    }

    #[test]
    fn the_tightest_group_around_the_process_counts_in_version_2() {
        let mount = mount(&[
            ("slice/memory.max", "1000\n"),
            ("slice/memory.stat", "anon_thp 0\nanon 600\nfile 390\n"),
            ("slice/tight/memory.max", "300\n"),
            ("slice/tight/memory.stat", "anon 50\n"),
            ("slice/loose/memory.max", "900\n"),
            ("slice/free/memory.max", "max\n"),
            ("other/memory.max", "max\n"),
        ]);
        let groups = ["slice/tight", "slice/tight/no-controller", "slice/loose", "slice/free", "other", ""];
        let left = groups.map(|group| available_in(&format!("0::/{group}"), mount.path()));
        assert_eq!(left, [Some(250), Some(250), Some(400), Some(400), None, None]);
    }

    #[test]
    fn only_the_memory_controller_counts_in_version_1() {
        let mount = mount(&[
            ("memory/memory.limit_in_bytes", "1000\n"),
            ("memory/memory.stat", "rss 1\ntotal_rss_huge 0\ntotal_rss 200\n"),
            ("memory/a/memory.limit_in_bytes", "500\n"),
            ("memory/a/b/memory.limit_in_bytes", "9223372036854771712\n"),
        ]);
        // A container may see its own group as the root, though the line has the host's path.
        let lines = ["4:memory:/a/b", "4:cpu,memory:/docker/1f", "3:cpuset:/a"];
        assert_eq!(lines.map(|line| available_in(line, mount.path())), [Some(500), Some(800), None]);
    }
}

//! Every picture, reason and command, on the first example of each puzzle of `puzzles/`.

use std::fs;
use std::path::{Path, PathBuf};

use super::{data, first_replay, written};
use crate::call::{Call, project};

/// Rule files are left out, since they have no search of their own.
fn puzzles(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).expect("a folder").map(|entry| entry.expect("an entry").path());
    let within = |path: PathBuf| if path.is_dir() { puzzles(&path) } else { vec![path] };
    let is_puzzle = |path: &PathBuf| path.extension().is_some_and(|ending| ending == "puzzle");
    entries.filter(|path| !path.ends_with("rules")).flat_map(within).filter(is_puzzle).collect()
}

fn for_each_puzzle(test: impl Fn(&dyn Fn(&str) -> Call, &str)) {
    let all = puzzles(&project("puzzles"));
    assert!(all.len() >= 5);
    for path in all {
        test(&|command| Call::new(command).arg(&path).args("--example 1"), &path.to_string_lossy());
    }
}

#[test]
fn each_is_drawn_and_its_results_stay_the_same() {
    for_each_puzzle(|call, name| {
        let (plain, output) =
            (call("run").output(), call("run --show --why --svg a --html b --max-observed 300").output());
        assert!(output.status == 0 && output.stderr.contains(" taken\n"), "{name}: {}", output.stderr);
        let mut lines = output.stdout.lines();
        assert!(plain.stdout.lines().all(|result| lines.any(|line| line == result)), "{name}: {}", output.stdout);
        let (svg, page) = (written(&output, "a"), data(&written(&output, "b")));
        assert!(svg.ends_with("</svg>\n") && !svg.contains("NaN"), "{name}");
        let caption = page["searches"][0]["caption"].as_str().expect(name);
        assert!(output.stdout.contains(caption) && output.stderr.contains(caption), "{name}");
    });
}

#[test]
fn each_path_that_is_drawn_can_be_played() {
    let solved = std::cell::Cell::new(0);
    for_each_puzzle(|call, name| {
        let search = first_replay(&written(&call("run --html b --max-observed 1").output(), "b"));
        let game = call("play --interactive --max-observed 300").stdin("1\nhint\nundo\n").output();
        assert!(game.stdout.contains("after "), "{name}: {game:?}");
        let path = search["path"].as_array().expect(name);
        let is_whole = path.last().is_some_and(|last| last["step"] == path.len() - 1);
        if is_whole
            && game.status == 0
            && search["caption"].as_str().is_some_and(|caption| caption.contains("find shortest"))
        {
            let labels: Vec<_> = path[1..].iter().filter_map(|step| step["label"].as_str()).collect();
            let verdict = call("play").stdin(labels.join("\n") + "\n").output();
            assert_eq!(verdict.status, 0, "{name}: {verdict:?}");
            solved.set(solved.get() + 1);
        }
    });
    assert!(solved.get() >= 2);
}

#[test]
fn the_strategies_of_each_are_compared() {
    for_each_puzzle(|call, name| {
        let output = call("compare --timeout 0.25").output();
        assert!(matches!(output.status, 0 | 3) && output.stdout.starts_with("strategy"), "{name}: {output:?}");
        assert!(
            !output.stdout.contains("differ") || fs::read_to_string(name).expect(name).contains("find any"),
            "{name}"
        );
    });
}

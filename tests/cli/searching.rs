//! What a run says about its searches: the figures, the warnings, and the limit of one case.

use crate::call::Call;

const FIELD: &str = "grid blank(9, 9)  start (0, 0)  goal (8, 8)  moves orthogonal  find shortest";
const ROADS: &str = "
    input { n, m: int, roads: [{ from, to, toll: int }; m] }
    let leaving = {r.from: r for r in roads}
    state town: 1..=n = 1
    moves r.to for r in leaving[town] cost r.toll
    find shortest to town == n";

fn stats(call: Call) -> serde_json::Value {
    call.arg("--json").output().json()[0]["stats"].clone()
}

#[test]
fn the_strategy_that_is_asked_for_is_the_one_that_runs() {
    for strategy in ["dijkstra", "astar", "idastar"] {
        let run =
            |engine| stats(Call::run(FIELD).args(&format!("--threads 1 --strategy {strategy} --engine {engine}")));
        let (fastest, reference) = (run("fastest"), run("reference"));
        assert_eq!(fastest["strategy"], strategy);
        assert!(strategy == "idastar" || fastest["moves"] == reference["moves"], "{strategy}: {fastest} {reference}");
        assert_eq!(fastest["states"].as_u64() > Some(81), strategy == "idastar");
    }
}

#[test]
fn the_reasons_count_the_states_that_the_figures_do() {
    for strategy in ["dijkstra", "astar"] {
        let call = || {
            Call::run("state x: 0..99 = 1  moves x + 1, 2 * x cost next  find shortest to x == 9")
                .args("--strategy")
                .arg(strategy)
        };
        let output = call().arg("--why").output();
        let reached = format!("{} states were reached", stats(call())["states"]);
        assert!((output.stdout + &output.stderr).contains(&reached), "{strategy}: {reached}");
    }
}

#[cfg(feature = "jit")]
#[test]
fn the_figures_name_every_space_that_a_result_used() {
    let puzzle = "grid blank(3, 3)  moves orthogonal  let far = find distances from (0, 0) else inf
                  find shortest from (2, 2) to (0, 0) bound far[here]";
    Call::run(puzzle).arg("--stats").output().mentions("Native: ").mentions("ran on Walk: ");
}

#[test]
fn a_limit_names_the_reference_evaluator_and_the_cost_reached() {
    let endless =
        Call::run("state x: int = 0  moves x + 1 cost 7  find max distance").args("--engine reference --timeout 0.3");
    endless.fails(3, "time-limit").mentions("at cost ").mentions("reference evaluator");
}

#[test]
fn a_refused_strategy_is_told_why() {
    Call::run(FIELD).args("--strategy dfs").fails(2, "bad-strategy").mentions("cheapest paths").mentions("`find any`");
}

#[test]
fn a_negative_cost_beyond_the_goal_earns_a_warning_and_others_do_not() {
    let output = Call::run(ROADS).stdin("3 3  1 3 2  1 2 5  2 3 -4").output().mentions("negative-cost");
    assert_eq!((output.status, &*output.stdout), (0, "2\n"));
    Call::run(ROADS).stdin("3 3  1 3 2  1 2 5  2 3 4").stdout("2\n");
    Call::run(ROADS).stdin("3 2  1 3 2  2 3 -4").stdout("2\n");
}

#[test]
fn a_case_that_takes_too_long_is_given_up_alone() {
    let puzzle = "input repeat { n: int }  state x: int = 0  moves x + 1  find shortest to x == n";
    let output =
        Call::run(puzzle).args("--case-timeout 2").stdin("3 -1 5").fails(3, "time-limit").mentions("in case 2");
    assert_eq!(output.stdout, "3\n5\n");
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_comparison_with_its_table() {
    let endless =
        Call::new("compare main.puzzle --timeout 100").file("main.puzzle", "state x: int = 0  moves x + 1  find count");
    let child = endless.command().spawn().expect("the binary starts");
    std::thread::sleep(std::time::Duration::from_secs(2));
    let signal = std::process::Command::new("kill").args(["-INT", &child.id().to_string()]).status();
    assert!(signal.expect("`kill` runs").success());
    let output = child.wait_with_output().expect("the binary ends");
    assert_eq!(output.status.code(), Some(3));
    assert!(String::from_utf8_lossy(&output.stdout).contains("stopped: interrupted"));
}

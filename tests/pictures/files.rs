//! The files of `--svg` and `--html`: what may be replaced, and what becomes of users' text in them.

use super::{MAZE, data, written};
use crate::call::{Call, MAIN};

const FLAGS: [&str; 2] = ["--svg", "--html"];

fn maze(arguments: &str) -> Call {
    Call::run(MAZE).file("maze.txt", "S.G").file("old", "kept").arg("maze.txt").args(arguments)
}

#[test]
fn a_file_is_replaced_only_when_forced() {
    for flag in FLAGS {
        let refused = maze(flag).arg("old").fails(2, "unwritable-file").mentions("--force");
        assert_eq!((written(&refused, "old").as_str(), refused.stdout.as_str()), ("kept", ""));
        assert!(written(&maze(flag).args("old --force").stdout("2\n"), "old").starts_with('<'));
    }
}

#[test]
fn a_puzzle_and_its_input_are_never_replaced() {
    for (flag, name) in FLAGS.into_iter().flat_map(|flag| [MAIN, "./maze.txt", "rules.puzzle"].map(|name| (flag, name)))
    {
        let refused = maze(flag).file("rules.puzzle", "").arg(name).arg("--force").fails(2, "unwritable-file");
        assert!(!written(&refused, name).starts_with('<'));
    }
}

#[cfg(unix)]
#[test]
fn nor_is_an_input_that_is_redirected() {
    let call = Call::run(MAZE).file("maze.txt", "S.G").args("--svg maze.txt --force");
    let mut command = call.command();
    let path = command.get_current_dir().expect("it has a folder").join("maze.txt");
    let ended = command.stdin(std::fs::File::open(&path).expect("the input")).output().expect("it runs");
    assert_eq!((ended.status.code(), std::fs::read(path).expect("the input")), (Some(2), b"S.G".to_vec()));
}

#[test]
fn a_place_that_cannot_be_written_is_refused_before_the_search() {
    assert_eq!(maze("--svg nowhere/a.svg").fails(2, "unwritable-file").stdout, "");
    assert_eq!(maze("--svg . --force").fails(2, "unwritable-file").stdout, "");
    assert_eq!(maze("--svg a --html ./a").fails(2, "bad-call").stdout, "");
}

#[test]
fn a_failed_run_writes_only_what_it_had_drawn() {
    let puzzle = "input repeat { n: int } state x: 0..9 = 0 moves x + 4 / n goal x == 4 find shortest";
    let call = |input| {
        Call::run(puzzle).file("old", "kept").args("--svg old --force").stdin(input).fails(2, "division-by-zero")
    };
    assert_eq!(written(&call("0"), "old"), "kept");
    assert!(written(&call("2 0"), "old").contains("case 1: find shortest → 2"));
}

#[test]
fn a_puzzle_without_a_search_says_so() {
    let output = Call::run("print 1").args("--svg a --html b").output().mentions("no search was run");
    assert!(written(&output, "a").contains("no search was run") && written(&output, "b").contains("no search was run"));
}

#[test]
fn users_text_stays_text() {
    let text = "</script><b x='1'>&amp;<!-- script --> ]]>\u{1}\u{ffff}";
    let puzzle = format!(
        "puzzle \"{text}\" grid \"S<&G\" start 'S' goal 'G' state n: 0..1 = 0 moves right label \"{text}\" find shortest"
    );
    let output = Call::run(puzzle).args("--svg a --html b").stdout("3\n");
    let (svg, page) = (written(&output, "a"), written(&output, "b"));
    assert!(
        svg.contains("<title>&lt;/script&gt;&lt;b x='1'&gt;&amp;amp;&lt;!-- script --&gt; ]]&gt;␁\u{fffd}</title>")
    );
    assert!(svg.contains(">\n&lt;\n</text>") && !svg.contains("<b") && !svg.contains(['\u{1}', '\u{ffff}']));
    assert_eq!(data(&page)["title"], text.replace('\u{1}', "␁").replace('\u{ffff}', "\u{fffd}"));
    assert!(page.matches("</script>").count() == 2 && !page.contains("<!--"));
}

//! `puzzle explain`, and both halves of every example in `docs/errors.md`.

use crate::call::Call;

const PAGE: &str = include_str!("../docs/errors.md");

/// Each code with its text.
fn sections() -> impl Iterator<Item = (&'static str, &'static str)> {
    PAGE.split("\n### ").skip(1).map(|section| section.split_once('\n').expect("a heading"))
}

#[test]
fn the_list_has_the_codes_of_the_page() {
    let list = Call::new("explain").output().stdout;
    let mut listed: Vec<_> = list.lines().filter_map(|line| line.split(' ').next()).collect();
    let mut explained: Vec<_> = sections().map(|(code, _)| code).collect();
    listed.sort_unstable();
    explained.sort_unstable();
    assert_eq!(listed, explained);
}

/// The list shows only a section's first line, and a terminal cannot follow a link.
#[test]
fn each_section_opens_with_one_whole_line_and_has_no_link() {
    for (code, text) in sections() {
        let (summary, _) = text.trim_start().split_once("\n\n").expect("a summary");
        assert!(!summary.contains('\n') && !text.contains("]("), "{code}");
    }
}

#[test]
fn a_code_is_explained_with_its_examples() {
    let text = "\
unclosed: A bracket, a string or a block of text is opened and never closed.

Wrong:

    print max(2, 3
    print 4

Corrected:

    print max(2, 3)
    print 4
";
    Call::new("explain unclosed").stdout(text);
    Call::new("explain error[unclosed]:").stdout(text);
}

#[test]
fn a_near_miss_gets_a_suggestion() {
    Call::new("explain unkown-name").fails(2, "bad-call").mentions("did you mean `unknown-name`?");
    Call::new("explain zero").fails(2, "bad-call").mentions("did you mean `division-by-zero`?");
    Call::new("explain E0308").fails(2, "bad-call").mentions("lists the codes");
}

/// Some of the commands need a shell and GNU's `timeout`, and `slow-search` needs a compiler to fall back from.
#[cfg(all(target_os = "linux", feature = "jit"))]
mod examples {
    use std::process::Output;
    use std::{fs, thread};

    use crate::call::shell;

    /// The puzzle, the input and the command of an example. The repair keeps those that it does not give anew.
    struct Example<'a> {
        puzzle: &'a str,
        input: &'a str,
        command: &'a str,
    }

    impl<'a> Example<'a> {
        fn with(mut self, text: &'a str) -> Self {
            for block in text.split("```").skip(1).step_by(2) {
                match block.split_once('\n').expect("a block has lines") {
                    ("text puzzle", puzzle) => self.puzzle = puzzle,
                    ("text input", input) => self.input = input,
                    ("sh", command) => self.command = command,
                    (other, _) => panic!("no example has a block of `{other}`"),
                }
            }
            self
        }

        fn run(&self) -> Output {
            let folder = tempfile::tempdir().expect("a temporary folder");
            fs::write(folder.path().join("main.puzzle"), self.puzzle).expect("a new file");
            fs::write(folder.path().join("input.txt"), self.input).expect("a new file");
            shell(self.command, folder.path())
        }
    }

    fn check(code: &str, text: &str) {
        let (wrong, corrected) = text.split_once("\nCorrected").expect("an example has a repair");
        let example = Example { puzzle: "", input: "", command: "puzzle run main.puzzle < input.txt" }.with(wrong);
        let said = String::from_utf8(example.run().stderr).expect("UTF-8");
        let is_header = |line: &&str| line.starts_with("error[") || line.starts_with("warning[");
        let mut codes: Vec<_> =
            said.lines().filter(is_header).filter_map(|line| line.split(['[', ']']).nth(1)).collect();
        // Any search that runs into a limit may be slow as well.
        codes.retain(|&other| other == code || other != "slow-search");
        assert_eq!(codes, [code], "the wrong example of `{code}` says\n{said}");

        let Output { status, stderr, .. } = example.with(corrected).run();
        let said = String::from_utf8(stderr).expect("UTF-8");
        assert!(status.success() && said.is_empty(), "the repair of `{code}` says\n{said}");
    }

    #[test]
    fn each_wrong_example_gets_its_code_and_each_repair_runs_clean() {
        let sections: Vec<_> = super::sections().collect();
        thread::scope(|scope| {
            for some in sections.chunks(12) {
                scope.spawn(|| some.iter().for_each(|(code, text)| check(code, text)));
            }
        });
    }
}

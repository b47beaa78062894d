//! `--help` and `puzzle completions`.

use crate::call::Call;

#[test]
fn each_command_has_an_example_and_a_completion() {
    let help = Call::new("--help").output().stdout;
    let listed =
        help.lines().skip_while(|line| *line != "Commands:").skip(1).map_while(|line| line.split_whitespace().next());
    let commands: Vec<_> = listed.filter(|&command| command != "help").collect();
    assert!(commands.contains(&"run"), "{help}");
    let completions = Call::new("completions bash").output().stdout;
    for command in commands {
        let help = Call::new(command).arg("--help").output().stdout;
        let examples = help.split_once("\nExample").map_or("", |(_, examples)| examples);
        assert!(examples.contains(&format!("puzzle {command}")), "{help}");
        assert!(completions.contains(&format!("puzzle,{command})")), "{command}");
    }
}

#[test]
fn no_command_is_a_mistake_that_shows_the_help() {
    assert_eq!(Call::new("").output().mentions("Commands:").status, 2);
}

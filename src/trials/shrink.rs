//! Cuts a failing puzzle down while it fails in the same way. A cut that spoils the puzzle is refused by the checker,
//! so the cuts need know nothing of types.

use std::ops::Range;
use std::time::{Duration, Instant};

use super::agreement::{Fault, REFUSED, judge};
use super::generate::Trial;

const PATIENCE: Duration = Duration::from_secs(20);
const SIMPLEST: [&str; 7] = ["0", "1", "true", "false", "'a'", "(0, 0)", "[0]"];

pub fn shrunk(mut trial: Trial, mut fault: Fault) -> (Trial, Fault) {
    let started = Instant::now();
    // Each cut that fails still is kept, and the next is sought from the same place on.
    let (mut from, mut has_cut) = (0, false);
    while fault.what != REFUSED && started.elapsed() < PATIENCE {
        let mut cuts =
            cuts(&trial.puzzle).into_iter().enumerate().skip(from).take_while(|_| started.elapsed() < PATIENCE);
        let smaller = cuts.find_map(|(place, (range, replacement))| {
            let mut cut = trial.clone();
            cut.puzzle.replace_range(range, replacement);
            judge(&cut).err().filter(|its| its.is_like(&fault)).map(|its| (place, cut, its))
        });
        match smaller {
            Some(smaller) => ((from, trial, fault), has_cut) = (smaller, true),
            None if has_cut => (from, has_cut) = (0, false),
            None => break,
        }
    }
    (trial, fault)
}

/// Ranges of the text, each with something shorter to stand there: whole lines first, then bracketed expressions.
fn cuts(text: &str) -> Vec<(Range<usize>, &str)> {
    let mut cuts = Vec::new();
    let ends: Vec<_> = text.match_indices('\n').map(|(end, _)| end + 1).collect();
    for (line, &start) in [0].iter().chain(&ends).enumerate().take(ends.len()).collect::<Vec<_>>().into_iter().rev() {
        let is_whole =
            |end: &&usize| text[start..**end].matches('{').count() == text[start..**end].matches('}').count();
        cuts.extend(ends[line..].iter().find(is_whole).map(|&end| (start..end, "")));
    }
    let groups = groups(text);
    for group in &groups {
        let inner = groups.iter().filter(|inner| group.start < inner.start && inner.end < group.end);
        let replacements = SIMPLEST.into_iter().chain(inner.map(|inner| &text[inner.clone()]).take(6));
        cuts.extend(replacements.filter(|new| new.len() < group.len()).map(|new| (group.clone(), new)));
    }
    cuts
}

/// Each pair of round or square brackets with the name before it, the outer ones first.
fn groups(text: &str) -> Vec<Range<usize>> {
    let (mut open, mut groups) = (Vec::new(), Vec::new());
    for (place, c) in text.char_indices() {
        match c {
            '(' | '[' => open.push(text[..place].trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len()),
            ')' | ']' => groups.extend(open.pop().map(|start| start..place + 1)),
            _ => {}
        }
    }
    groups.sort_by_key(|group| group.start);
    groups
}

//! The stable codes of diagnostics. A released code keeps its name; `docs/errors.md` explains each one.

/// How a diagnostic bears on the run, and so on the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Warning,
    Error,
    /// The run was stopped from outside, through no mistake in the files.
    Limit,
}

macro_rules! codes {
    ($($severity:ident { $($variant:ident = $name:literal,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Code { $($($variant,)*)* }

        impl Code {
            pub const ALL: &[Self] = &[$($(Self::$variant,)*)*];

            pub fn name(self) -> &'static str {
                match self { $($(Self::$variant => $name,)*)* }
            }

            pub fn severity(self) -> Severity {
                match self { $($(Self::$variant => Severity::$severity,)*)* }
            }
        }
    };
}

codes! {
    Error {
        // Files and the call.
        UnreadableFile = "unreadable-file",
        UnwritableFile = "unwritable-file",
        NotText = "not-text",
        BadCall = "bad-call",
        TooLarge = "too-large",
        TooDeep = "too-deep",
        // The text of a puzzle.
        Syntax = "syntax",
        Unclosed = "unclosed",
        BadLiteral = "bad-literal",
        StrayCharacter = "stray-character",
        ForeignSyntax = "foreign-syntax",
        ReservedWord = "reserved-word",
        UnknownWord = "unknown-word",
        // Names, types and searches.
        UnknownName = "unknown-name",
        Duplicate = "duplicate",
        Cycle = "cycle",
        TypeMismatch = "type-mismatch",
        WrongArguments = "wrong-arguments",
        BadAssignment = "bad-assignment",
        ReadsState = "reads-state",
        NoBoard = "no-board",
        BadMoves = "bad-moves",
        BadStep = "bad-step",
        BadClause = "bad-clause",
        BadStrategy = "bad-strategy",
        IncompleteSearch = "incomplete-search",
        NoOutput = "no-output",
        // The input.
        InputEnded = "input-ended",
        InputMismatch = "input-mismatch",
        InputOutOfRange = "input-out-of-range",
        InputRow = "input-row",
        // Values met while running.
        RaggedGrid = "ragged-grid",
        BadStart = "bad-start",
        OutsideDomain = "outside-domain",
        Overflow = "overflow",
        DivisionByZero = "division-by-zero",
        BadIndex = "bad-index",
        BadValue = "bad-value",
        BadCost = "bad-cost",
        Overestimate = "overestimate",
        BadBound = "bad-bound",
        BadPruning = "bad-pruning",
        NoResult = "no-result",
    }
    Warning {
        Unused = "unused",
        AbsentTile = "absent-tile",
        BlockedStart = "blocked-start",
        TileInCost = "tile-in-cost",
        CellAsOffset = "cell-as-offset",
        StepsTwice = "steps-twice",
        UnreachableGoal = "unreachable-goal",
        IntDivision = "int-division",
        XorAsPower = "xor-as-power",
        AnswerAlwaysFound = "answer-always-found",
        StateIgnored = "state-ignored",
        InputLeftOver = "input-left-over",
        InputUsedUp = "input-used-up",
        MergedMoves = "merged-moves",
        NegativeCost = "negative-cost",
        RoundedCost = "rounded-cost",
        SlowSearch = "slow-search",
    }
    Limit {
        TimeLimit = "time-limit",
        MemoryLimit = "memory-limit",
        Interrupted = "interrupted",
    }
}

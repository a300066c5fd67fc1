//! What is said about a program beside its verdict.

/// Something that a person should look at, whatever the verdict.
#[derive(Clone, Debug)]
pub struct Warning {
    pub kind: WarningKind,
    pub message: String,
    /// The line of the source, counted from 1.
    pub line: Option<usize>,
    /// The file of that line, unless it is the main one.
    pub file: Option<String>,
    pub input: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::EnumString)]
#[strum(serialize_all = "kebab-case")]
pub enum WarningKind {
    UndefinedBehavior,
    Compiler,
    /// It failed an input warm, and passed it in every process of its own.
    UnconfirmedFailure,
    AnswerLayout,
    SeveralMains,
    /// In a batch it failed an input that it passes alone.
    FailsAfterOthers,
}

//! The colours of the reports.

use anstyle::{AnsiColor, Style};

pub const BAD: Style = AnsiColor::Red.on_default().bold();
pub const DOUBTFUL: Style = AnsiColor::Yellow.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default().bold();
pub const REMARK: Style = AnsiColor::Cyan.on_default();
pub const STRONG: Style = Style::new().bold();

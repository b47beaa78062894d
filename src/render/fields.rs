//! The fields of an input, as they were read.

use super::style::REMARK;
use crate::budget::Budget;
use crate::diagnostic::{Result, counted, shown};
use crate::value::{Type, Value, printed};

/// Each line ends in a line break. Rows stand between bars and strings between quotes, so that their blanks show.
pub fn render(name: &str, value: &Value, ty: &Type, budget: &Budget) -> Result<String> {
    let text = shown(&printed(value, ty, budget)?);
    let rows = |text: &str, bar: &str| -> String {
        text.lines()
            .map(|row| if row.is_empty() { "\n".to_owned() } else { format!("    {bar}{row}{bar}\n") })
            .collect()
    };
    let value = match value {
        Value::Grid(grid) => format!("{}\n{}", grid.shape(), rows(&text, "|")),
        Value::List(_) if *ty == Type::string() => format!("\"{text}\"\n"),
        Value::List(list) if ty.item() == Some(&Type::string()) => {
            let lines = list.iter().map(|item| Ok(shown(&printed(&item, &Type::string(), budget)?)));
            let lines = lines.map(|line| line.map(|line| format!("    \"{line}\"\n")));
            format!("{}\n{}", counted(list.len(), "item"), lines.collect::<Result<String>>()?)
        }
        Value::List(list) => format!("{}\n{}", counted(list.len(), "item"), rows(&text, "")),
        Value::Char(_) => format!("'{text}'\n"),
        _ => text + "\n",
    };
    Ok(format!("  {REMARK}{name}{REMARK:#} = {value}"))
}

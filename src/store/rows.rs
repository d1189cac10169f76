//! Statements that take many rows at once: a trip to the database costs far more than a row.

use sqlx::{AnyConnection, AssertSqlSafe};

use super::engine::Engine;

const ROWS_PER_STATEMENT: usize = 128;

pub enum Value<'a> {
    Int(i64),
    Text(&'a str),
    MaybeText(Option<&'a str>),
}

/// Runs `statement` with its `{rows}` standing for `items` as `VALUES` rows.
///
/// Returns the items that shared a statement with one that changed nothing, for a closer look.
pub async fn write_many<'a, T: Sync, const COLUMNS: usize>(
    connection: &mut AnyConnection,
    statement: &'static str,
    items: &'a [T],
    columns: fn(&'a T) -> [Value<'a>; COLUMNS],
) -> sqlx::Result<Vec<&'a T>> {
    let (mut doubtful, mut rest) = (Vec::new(), items);
    // SQLite takes `$1` too, but looks each one up in a list, which is slow in a long statement.
    let is_numbered = Engine::of(connection) == Engine::Postgres;
    while !rest.is_empty() {
        // Only powers of two, so that few statements need preparing.
        let (chunk, later) = rest.split_at(ROWS_PER_STATEMENT.min(1 << rest.len().ilog2()));
        let rows = placeholders(chunk.len(), COLUMNS, is_numbered);
        let mut query = sqlx::query(AssertSqlSafe(statement.replace("{rows}", &rows)));
        for value in chunk.iter().flat_map(columns) {
            query = match value {
                Value::Int(number) => query.bind(number),
                Value::Text(text) => query.bind(text),
                Value::MaybeText(text) => query.bind(text),
            };
        }
        if query.execute(&mut *connection).await?.rows_affected() < chunk.len() as u64 {
            doubtful.extend(chunk);
        }
        rest = later;
    }
    Ok(doubtful)
}

/// `($1,$2),($3,$4)` or `(?,?),(?,?)`
fn placeholders(rows: usize, columns: usize, is_numbered: bool) -> String {
    use std::fmt::Write;
    let mut text = String::from("(");
    for number in 1..=rows * columns {
        let _ = if is_numbered { write!(text, "${number}") } else { text.write_char('?') };
        text.push_str(if number % columns == 0 { "),(" } else { "," });
    }
    text.truncate(text.len() - 2);
    text
}

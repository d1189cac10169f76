//! Boards and tiles as people type them.

use std::str::FromStr;

use super::{Board, SIDE, Tile};

/// Why a text is not a board. Rows and cells count from 1 here, as people count them.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum BoardError {
    #[error("a board needs 6 rows with / between them, and this has {0}")]
    Rows(usize),
    #[error("row {row} needs 6 cells, and has {found}")]
    Cells { row: usize, found: usize },
    #[error("row {row}, cell {cell}: {cause}")]
    Tile { row: usize, cell: usize, cause: TileError },
    #[error("every row is empty, and a game needs a tile to move")]
    Empty,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0:?} is not a tile; tiles are the powers of three from 1 to 4782969")]
pub struct TileError(String);

impl FromStr for Tile {
    type Err = TileError;

    fn from_str(text: &str) -> Result<Self, TileError> {
        let value = text.trim().parse().ok();
        let mut tiles = (1..=Self::LARGEST_TYPED.rank()).map(Self::of_rank);
        tiles
            .find(|tile| Some(tile.value()) == value)
            .ok_or_else(|| TileError(text.chars().take(20).collect()))
    }
}

impl FromStr for Board {
    type Err = BoardError;

    /// Reads rows such as `0,0,1,0,0,3` with `/` between them. It also takes spaces between cells, `.` for
    /// empty, lines for rows, and the JSON that plain mode prints.
    fn from_str(text: &str) -> Result<Self, BoardError> {
        fn cells(row: &str) -> Vec<&str> {
            row.split(|c: char| c.is_whitespace() || ",[".contains(c))
                .filter(|cell| !cell.is_empty())
                .collect()
        }
        let rows: Vec<_> =
            text.split(['/', '\n', ';', ']']).map(cells).filter(|row| !row.is_empty()).collect();
        let mut board = Self::EMPTY;
        for (index, cells) in rows.iter().enumerate().take(SIDE) {
            let row = index + 1;
            if cells.len() != SIDE {
                return Err(BoardError::Cells { row, found: cells.len() });
            }
            for (column, text) in cells.iter().enumerate().filter(|(_, text)| !matches!(**text, "0" | ".")) {
                let tile = text.parse().map_err(|cause| BoardError::Tile { row, cell: column + 1, cause })?;
                board.0[index * SIDE + column] = tile;
            }
        }
        match rows.len() {
            SIDE if board == Self::EMPTY => Err(BoardError::Empty),
            SIDE => Ok(board),
            found => Err(BoardError::Rows(found)),
        }
    }
}

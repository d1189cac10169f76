use proptest::{collection::vec, prelude::*};

use super::{
    digging::Digging,
    placings::{Cells, landings},
    surviving::Surviving,
    *,
};
use crate::{
    games::g2187::{
        dig::deal::{Deal, Level, moves_to_dig},
        rules::{Position, SIDE, Tile, tests::any_board},
    },
    testing::seeded,
};

#[test]
fn the_weights_fit_their_networks_and_6_mb() {
    let sizes = [DIGGING_WEIGHTS.len(), SURVIVING_WEIGHTS.len()];
    assert_eq!(sizes, [2 * <&Digging>::WEIGHTS, 2 * <&Surviving>::WEIGHTS]);
    assert!(sizes.iter().sum::<usize>() <= 6_000_000);
}

#[test]
fn it_avoids_the_keys_that_end_the_game() {
    // One cell is free. Only a fall to the left makes a triplet, the 9s of the first column.
    let board = "0,9,81,243,27,729/9,27,243,729,81,27/9,81,27,243,729,81/243,729,81,27,243,729/27,81,243,729,27,81/729,243,27,81,729,243";
    let board: Board = board.parse().unwrap();
    let ends_the_game = |key| {
        let mut position = Position::new(1, Some(board));
        position.press(key).map(|_| position.state.is_over())
    };
    assert_eq!(Move::ALL.map(ends_the_game), [Some(true), Some(false), None, None, None]);
    assert_eq!([1, 6].map(|effort| Aim::Survive.key(&board, effort)), [Some(Move::Left); 2]);
}

#[test]
fn it_digs_in_fewer_moves_than_par() {
    let mut moves = 0;
    let mut par = 0;
    for deal in (1..=12).map(|seed| Deal::new(Level::ALL[3], seed)) {
        let start = Position::new(deal.seed, Some(deal.board));
        moves += moves_to_dig(start, |board| Aim::Dig.key(board, 1)).unwrap();
        par += deal.par;
    }
    assert!(moves < par, "{moves} against {par}");
}

#[test]
fn a_key_that_digs_costs_one_move_and_then_none_is_left() {
    let board = format!("729,0,0,729,0,729{}", "/0,0,0,0,0,0".repeat(5)).parse().unwrap();
    let costs = Aim::Dig.costs(&board, 1);
    assert_eq!((best_key(costs), least(costs)), (Some(Move::Left), Some(100)));
    let dug = board.shift(Move::Left).board;
    assert_eq!((Aim::Dig.key(&dug, 1), SlippingPlayer::new(Aim::Dig, 0, 100, 1).key(&dug)), (None, None));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_typed_board_gets_a_key_that_changes_it(ranks in vec(prop_oneof![0..3u8, 0..=15u8], 36)) {
        let board = Board::from(std::array::from_fn(|cell| Tile::of_rank(ranks[cell])));
        for aim in [Aim::Survive, Aim::Dig] {
            match aim.key(&board, 0) {
                Some(key) => prop_assert_ne!(board.shift(key).board, board),
                None => prop_assert!(board.is_stuck() || aim.is_reached(&board)),
            }
        }
    }

    #[test]
    fn tiles_land_where_the_rules_put_them(board in any_board()) {
        let cells = Packed::from(&board).cells_by_rank();
        for (key, landed) in Move::ALL.into_iter().zip(landings(cells[2], cells[0])) {
            let threes = board.paths(key).filter(|path| path.tile == Tile::THREE);
            let mut expected: Vec<_> = threes.map(|path| path.landing).collect();
            expected.sort();
            prop_assert_eq!(Cells(landed).collect::<Vec<_>>(), expected);
        }
    }

    #[test]
    fn mirror_images_of_a_dig_share_their_entries(board in any_board()) {
        let tiles: Vec<_> = board.tiles().collect();
        let entries = |from: fn(usize, usize) -> usize| {
            let image = Board::from(std::array::from_fn(|cell| tiles[from(cell / SIDE, cell % SIDE)]));
            let mut entries = Vec::new();
            DIGGING.entries(&Packed::from(&image), |index| entries.push(index));
            entries.sort();
            entries
        };
        let upright = entries(|row, column| row * SIDE + column);
        prop_assert_eq!(&entries(|row, column| column * SIDE + row), &upright);
        prop_assert_eq!(&entries(|row, column| row * SIDE + SIDE - 1 - column), &upright);
    }
}

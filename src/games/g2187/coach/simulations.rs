//! Simple players, to check that what the coach and the docs say is so. A debug build plays a few
//! games of each kind. For the figures in `docs/dig.md`:
//!
//!     cargo test --release simulations -- --nocapture --test-threads 1

use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{Aim, Grade, Marks, Verdict};
use crate::games::g2187::{
    dig::deal::{Deal, Level, MOVE_LIMIT, blind_player, moves_to_dig, scatter},
    rules::{Board, Move, Position, SIDE, Tile},
    solver::{Solver, digging},
};

type Player = Box<dyn FnMut(&Board) -> Option<Move>>;

fn sized<T>(quick: T, full: T) -> T {
    if cfg!(debug_assertions) { quick } else { full }
}

fn after(board: &Board, key: Move) -> Option<Board> {
    Some(board.shift(key).board).filter(|after| after != board)
}

/// Takes the key that can lead to the best board in so many moves. Chance settles ties.
fn looking_ahead(moves: u32, value: fn(&Board) -> i64) -> Player {
    fn best(board: &Board, moves: u32, value: fn(&Board) -> i64) -> i64 {
        let lines = Move::ALL.into_iter().filter(|_| moves > 0).filter_map(|key| after(board, key));
        value(board) + 4 * lines.map(|next| best(&next, moves - 1, value)).max().unwrap_or(value(board))
    }
    let mut chance = Xoshiro256PlusPlus::seed_from_u64(1);
    Box::new(move |board| {
        let keys = Move::ALL.into_iter().filter_map(|key| Some((key, after(board, key)?)));
        keys.max_by_key(|(_, next)| (best(next, moves - 1, value), chance.next_u64())).map(|(key, _)| key)
    })
}

fn random() -> Player {
    looking_ahead(1, |_| 0)
}

fn room(board: &Board) -> i64 {
    board.tiles().filter(|&tile| tile == Tile::EMPTY).count() as i64
}

fn room_and_edges(board: &Board) -> i64 {
    let inward = |place: usize| place.min(SIDE - 1 - place) as i64;
    let depth = |(cell, tile): (usize, Tile)| {
        (inward(cell / SIDE) + inward(cell % SIDE)) * i64::from(tile.rank().saturating_sub(2))
    };
    8 * room(board) - board.tiles().enumerate().map(depth).sum::<i64>()
}

fn nearness(board: &Board) -> i64 {
    -i64::from(digging::distance(board))
}

/// Presses the first of these keys that does anything.
fn by_habit(keys: [Move; 5]) -> Player {
    Box::new(move |board| keys.into_iter().find(|&key| after(board, key).is_some()))
}

fn with_e_first(mut player: Player) -> Player {
    Box::new(move |board| after(board, Move::Merge).map(|_| Move::Merge).or_else(|| player(board)))
}

/// Each board and the key pressed on it, up to a win, and whether there was one.
fn play(mut position: Position, player: &mut Player, limit: usize) -> (Vec<(Board, Move)>, bool) {
    let mut moves = Vec::new();
    while moves.len() < limit && !position.standing.is_won() {
        let board = position.standing.board;
        let Some(key) = player(&board) else { break };
        position.press(key).unwrap();
        moves.push((board, key));
    }
    (moves, position.standing.is_won())
}

fn accuracy(game: &[Verdict]) -> u8 {
    let mut marks = Marks::default();
    game.iter().for_each(|verdict| marks.add(verdict));
    marks.accuracy()
}

fn median(mut figures: Vec<usize>) -> usize {
    figures.sort();
    figures.get(figures.len() / 2).copied().unwrap_or(0)
}

#[test]
fn accuracy_orders_players_by_skill() {
    let solver: Player = Box::new(|board| Solver::default().key(board));
    let survivors = [random(), looking_ahead(1, room), looking_ahead(2, room), solver];
    let diggers =
        [random(), looking_ahead(1, nearness), looking_ahead(2, nearness), Box::new(digging::par_key)];
    for (aim, players) in [(Aim::Survive, survivors), (Aim::Dig, diggers)] {
        let start = |seed| match aim {
            Aim::Survive => (Position::new(seed, None), sized(120, usize::MAX)),
            Aim::Dig => {
                let deal = Deal::new(Level::ALL[2], seed);
                (Position::new(deal.seed, Some(deal.board)), sized(30, MOVE_LIMIT))
            }
        };
        let means = players.map(|mut player| {
            let review = |(position, limit)| {
                let (moves, _) = play(position, &mut player, limit);
                moves.iter().map(|(board, key)| Verdict::of(aim, board, *key)).collect::<Vec<_>>()
            };
            let games: Vec<_> = (1..=sized(2, 20)).map(start).map(review).collect();
            let mut each: Vec<_> = games.iter().map(|game| usize::from(accuracy(game))).collect();
            each.sort();
            let (mean, all) = (each.iter().sum::<usize>() / each.len(), games.concat());
            let share = |grade| 100 * all.iter().filter(|verdict| verdict.grade == grade).count() / all.len();
            let (least, most, shares) = (each[0], each[each.len() - 1], Grade::ALL.map(share));
            println!("{aim:?}: accuracy {mean} ({least} to {most}), grades {shares:?}%");
            mean
        });
        // A dig is too short to tell the two players in the middle apart.
        let ordered = if aim == Aim::Dig { &[means[0], means[2], means[3]] } else { &means[..] };
        assert!(ordered.is_sorted_by(|a, b| a < b), "{aim:?}: {means:?}");
    }
}

#[test]
fn each_piece_of_advice_helps() {
    use Move::*;
    let players = [
        ("random keys", random()),
        ("the corner habit", by_habit([Left, Down, Right, Up, Merge])),
        ("the most merges", looking_ahead(1, room)),
        ("and E first", with_e_first(looking_ahead(1, room))),
        ("and edges", with_e_first(looking_ahead(1, room_and_edges))),
        ("and two ahead", with_e_first(looking_ahead(2, room_and_edges))),
    ];
    let lengths = players.map(|(name, mut player)| {
        let games: Vec<_> = (1..=sized(5, 1000))
            .map(|seed| play(Position::new(seed, None), &mut player, usize::MAX))
            .collect();
        let won = 100 * games.iter().filter(|(_, won)| *won).count() / games.len();
        let length = median(games.iter().map(|(moves, _)| moves.len()).collect());
        println!("{name}: {won}% won, median {length} moves");
        (won, length)
    });
    assert!(lengths[1] < lengths[2] && lengths[2] < lengths[5], "{lengths:?}");
}

#[test]
fn levels_rise_and_skill_decides() {
    let medians = Level::ALL.map(|level| {
        let players: [Player; 4] = [
            Box::new(blind_player()),
            looking_ahead(1, nearness),
            looking_ahead(2, nearness),
            Box::new(digging::par_key),
        ];
        let deals = sized(7, 200);
        let results = players.map(|mut player| {
            let dig = |seed| {
                let mut generator = Xoshiro256PlusPlus::seed_from_u64(seed);
                let board = scatter(level, &mut generator);
                moves_to_dig(Position::new(generator.next_u64(), Some(board)), &mut player)
            };
            let dug: Vec<_> = (1..=deals).filter_map(dig).collect();
            (100 * dug.len() as u64 / deals, median(dug))
        });
        let par = median((1..=deals).map(|seed| Deal::new(level, seed).par).collect());
        println!("level {level}: (% dug, median moves) {results:?}, median par as dealt {par}");
        let [(blind, _), .., (solver, _)] = results;
        assert!(level.number() == 1 || blind < solver, "level {level}: {results:?}");
        par
    });
    assert!(medians.iter().step_by(2).is_sorted(), "{medians:?}");
}
